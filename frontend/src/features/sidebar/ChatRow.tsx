import clsx from "clsx";
import { CircleAlert, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { api, type Summary } from "../../bridge";
import { t } from "../../locales";
import { navigate, openChatId } from "../../state/navigation";
import { usePrefsStore } from "../../state/prefs";
import { useWaitingRequest } from "../../state/session";
import { IconButton } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { Menu, MenuItem } from "../../ui/Menu";
import { Spinner } from "../../ui/Spinner";
import { toast, toastOnError } from "../../ui/Toasts";
import { actionsOn } from "./actions";

export const ChatRow = memo(function ChatRow({ chat, current }: { chat: Summary; current: boolean }) {
  const [renaming, setRenaming] = useState(false);
  // A row gets its menu only when the user comes near, since menus for all rows would slow the start of the window.
  const [approached, setApproached] = useState(false);
  const title = chat.title || t("chats.untitled");
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: "nearest" });
  }, [current]);

  function endRename() {
    setRenaming(false);
    requestAnimationFrame(() => document.activeElement === document.body && button.current?.focus());
  }

  if (renaming) return <Rename chat={chat} onDone={endRename} />;
  return (
    <li
      className={clsx("group flex h-9 items-center rounded-lg transition-colors hover:bg-wash", current && "bg-wash")}
      onPointerEnter={() => setApproached(true)}
      onFocus={() => setApproached(true)}
    >
      <button
        ref={button}
        type="button"
        aria-current={current && "page"}
        title={title}
        onClick={() => navigate({ name: "chat", id: chat.id })}
        onDoubleClick={() => setRenaming(true)}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-lg px-2.5 text-start text-ui -outline-offset-2"
      >
        <span className="flex min-w-0 flex-1">
          <bdi className="truncate">{title}</bdi>
        </span>
        <Mark chat={chat} />
      </button>
      {(current || approached) && (
        <Options chat={chat} title={title} current={current} onRename={() => setRenaming(true)} />
      )}
    </li>
  );
});

function Options({
  chat,
  title,
  current,
  onRename,
}: {
  chat: Summary;
  title: string;
  current: boolean;
  onRename(): void;
}) {
  // The Share action depends on the relays, so the menu must render again when they change.
  usePrefsStore((state) => state.prefs?.relays.length);
  return (
    <div className="w-0 overflow-hidden group-hover:w-auto has-focus-visible:w-auto has-data-popup-open:w-auto">
      <Menu
        trigger={
          <IconButton
            label={t("chats.options", { title })}
            icon={Ellipsis}
            tabIndex={current ? 0 : -1}
            className="-outline-offset-2"
          />
        }
      >
        <MenuItem icon={Pencil} label={t("chats.rename")} onClick={onRename} />
        {actionsOn(chat).map(({ label, icon, run }) => (
          <MenuItem key={label} icon={icon} label={label} onClick={run} />
        ))}
        <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => toastOnError(remove(chat.id, title))} />
      </Menu>
    </div>
  );
}

async function remove(id: string, title: string): Promise<void> {
  await api.chats.delete(id);
  const hadChanges = await api.changes.exist(id);
  if (openChatId() === id) navigate({ name: "new" });
  toast({
    text: `${t(hadChanges ? "chats.deletedWithChanges" : "chats.deleted", { title })} ${t("chats.deletedBackups")}`,
    action: {
      label: t("undo"),
      run: () => toastOnError(api.chats.undelete(id).then(() => navigate({ name: "chat", id }))),
    },
  });
}

function Mark({ chat }: { chat: Summary }) {
  if (useWaitingRequest(chat.id)) {
    return (
      <span className="shrink-0 rounded-full bg-caution/12 px-2 py-0.5 text-xs font-medium text-caution">
        {t("chats.needsYou")}
      </span>
    );
  }
  if (chat.state === "idle") return null;
  const label = t(`chats.${chat.state}`);
  return (
    <span role="img" aria-label={label} title={label} className="text-muted">
      {chat.state === "working" ? <Spinner /> : <CircleAlert aria-hidden size={16} className="text-danger" />}
    </span>
  );
}

function Rename({ chat, onDone }: { chat: Summary; onDone(): void }) {
  const [title, setTitle] = useState(chat.title);
  // Taking the field away blurs it, which must not save after Escape.
  const ended = useRef(false);
  function end(save: boolean) {
    if (ended.current) return;
    ended.current = true;
    if (save && title.trim() && title !== chat.title) toastOnError(api.chats.rename(chat.id, title));
    onDone();
  }
  return (
    <li>
      <Input
        autoFocus
        aria-label={t("chats.name")}
        value={title}
        onChange={setTitle}
        onFocus={(event) => event.target.select()}
        onBlur={() => end(true)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== "Escape") return;
          // Enter would otherwise also press the row, which takes the focus next.
          event.preventDefault();
          end(event.key === "Enter");
        }}
      />
    </li>
  );
}
