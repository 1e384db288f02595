import { Puzzle, Settings } from "lucide-react";
import { api, type Summary } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { toastOnError } from "../../ui/Toasts";
import { cardTitle, useCards } from "../extensions/cards";

/** Switches extensions off and on for one chat. */
export function ChatExtensions({ chat }: { chat: Summary }) {
  return (
    <Menu trigger={<IconButton label={t("chat.extensions")} icon={Puzzle} />}>
      <Switches chat={chat} />
      <MenuItem
        icon={Settings}
        label={t("remedy.extensions")}
        onClick={() => navigate({ name: "settings", section: "extensions" })}
      />
    </Menu>
  );
}

// This is its own component so that it runs only when the menu opens: listing the extensions starts them.
function Switches({ chat: { id, without = [] } }: { chat: Summary }) {
  return useCards()
    .value?.filter((card) => card.enabled)
    .map((card) => (
      <MenuItem
        key={card.key}
        icon={Puzzle}
        label={cardTitle(card)}
        checked={!without.includes(card.key)}
        independent
        onClick={() => toastOnError(api.chats.switchExtension(id, card.key, without.includes(card.key)))}
      />
    ));
}
