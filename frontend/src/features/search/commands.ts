import { Braces, Compass, Library, Settings, SquarePen, TextSearch } from "lucide-react";
import type { Summary } from "../../bridge";
import { t } from "../../locales";
import { go, openChatId, sections, shelves } from "../../state/navigation";
import { useSession } from "../../state/session";
import { obey } from "../../state/signals";
import { attempt } from "../../ui/Toasts";
import { exportChat } from "../files/saved";
import type { Command } from "../sidebar/actions";
import { actionsOn } from "../sidebar/actions";
import { startTour } from "../tour/Tour";

function chatCommands(chat: Summary): Command[] {
  return [
    { label: t("find.label"), icon: TextSearch, run: () => obey("find") },
    ...actionsOn(chat),
    { label: t("export.jsonl"), icon: Braces, run: () => attempt(exportChat(chat.id, "jsonl")) },
  ];
}

export function commandsFor(query: string): Command[] {
  const chat = useSession.getState().chats[openChatId() ?? ""];
  const commands: Command[] = [
    { label: t("chats.new"), icon: SquarePen, run: () => obey("newChat") },
    ...(chat ? chatCommands(chat) : []),
    ...shelves.map((shelf) => ({
      label: `${t("library.title")} · ${t(`library.${shelf}`)}`,
      icon: Library,
      run: () => go({ name: "library", shelf }),
    })),
    ...sections.map((section) => ({
      label: `${t("settings.title")} · ${t(`settings.${section}`)}`,
      icon: Settings,
      run: () => go({ name: "settings", section }),
    })),
    { label: t("tour.start"), icon: Compass, run: startTour },
  ];
  return commands.filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()));
}
