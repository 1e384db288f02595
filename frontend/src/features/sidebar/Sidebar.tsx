import clsx from "clsx";
import { Library, type LucideIcon, Search, Settings, SquarePen } from "lucide-react";
import { useMemo } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { navigate, useNavigation } from "../../state/navigation";
import { addChats, listedChats, useSession } from "../../state/session";
import { handleSignal } from "../../state/signals";
import { Button } from "../../ui/Button";
import { Logo } from "../../ui/Logo";
import { toastOnError } from "../../ui/Toasts";
import { Archive } from "./Archive";
import { ChatRow } from "./ChatRow";
import { groupByAge } from "./groups";

export function Sidebar() {
  const chats = useSession((state) => state.chats);
  const next = useSession((state) => state.next);
  const page = useNavigation((state) => state.page);
  const groups = useMemo(() => groupByAge(listedChats(chats), new Date()), [chats]);
  return (
    <nav aria-label={t("chats.title")} className="flex w-48 shrink-0 flex-col border-e bg-rail select-none lg:w-64">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4 font-semibold">
        <Logo size={22} />
        {t("appName")}
      </div>
      <div className="px-2">
        <NavButton
          icon={SquarePen}
          label={t("chats.new")}
          current={page.name === "new"}
          onClick={() => handleSignal("newChat")}
        />
        <NavButton icon={Search} label={t("search.title")} current={false} onClick={() => handleSignal("search")} />
        <NavButton
          icon={Library}
          label={t("library.title")}
          current={page.name === "library"}
          onClick={() => navigate({ name: "library", section: "recipes" })}
        />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        {groups.length === 0 && <p className="px-2.5 pt-4 text-sm text-muted">{t("chats.empty")}</p>}
        {groups.map(({ age, members }) => (
          <section key={age}>
            <h2 className="px-2.5 pt-4 pb-1 text-xs font-medium text-muted">{t(`chats.${age}`)}</h2>
            <ul className="flex flex-col gap-px">
              {members.map((chat) => (
                <ChatRow key={chat.id} chat={chat} current={page.name === "chat" && page.id === chat.id} />
              ))}
            </ul>
          </section>
        ))}
        {next && (
          <Button small variant="quiet" className="mt-1" onClick={() => toastOnError(loadMore(next))}>
            {t("chats.more")}
          </Button>
        )}
        <Archive />
      </div>
      <div className="border-t p-2">
        <NavButton
          icon={Settings}
          label={t("settings.title")}
          current={page.name === "settings"}
          onClick={() => navigate({ name: "settings", section: "models" })}
        />
      </div>
    </nav>
  );
}

async function loadMore(from: string): Promise<void> {
  const { chats, next } = await api.chats.page(from);
  addChats(chats);
  useSession.setState({ next });
}

function NavButton({
  icon: Icon,
  label,
  current,
  onClick,
}: {
  icon: LucideIcon;
  label: string;
  current: boolean;
  onClick(): void;
}) {
  return (
    <button
      type="button"
      aria-current={current && "page"}
      onClick={onClick}
      className={clsx(
        "flex h-9 w-full items-center gap-2.5 rounded-lg px-2.5 text-ui font-medium transition-colors hover:bg-wash",
        current && "bg-wash",
      )}
    >
      <Icon aria-hidden size={16} className="text-muted" />
      {label}
    </button>
  );
}
