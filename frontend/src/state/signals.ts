import { api, inWindow, notify, type ScheduleNotice, type Signal } from "../bridge";
import { formatPhrase, t } from "../locales";
import { toast, toastOnError } from "../ui/Toasts";
import { focusComposer } from "./drafts";
import { fetchIncoming } from "./incoming";
import { navigate, openChatId } from "./navigation";
import { invalidateExtensions, invalidateLibrary, loadPrefs } from "./prefs";
import { findIn, useSearch } from "./search";
import { listedChats, useSession } from "./session";

const handlers: Record<Signal, (chatId?: string) => void> = {
  settingsChanged: () => toastOnError(loadPrefs()),
  extensionsChanged: invalidateExtensions,
  libraryChanged: invalidateLibrary,
  arrived: () => toastOnError(fetchIncoming()),
  showChat: (id) => navigate(id ? { name: "chat", id } : { name: "library", section: "schedules" }),
  newChat: () => {
    navigate({ name: "new" });
    focusComposer();
  },
  openSettings: () => navigate({ name: "settings", section: "models" }),
  search: () => useSearch.setState({ paletteOpen: true }),
  find: () => {
    const id = openChatId();
    if (id) findIn(id);
    else handleSignal("search");
  },
  nextChat: () => openAdjacentChat(1),
  previousChat: () => openAdjacentChat(-1),
  stop: () => {
    const id = openChatId();
    if (id) toastOnError(api.chats.stop(id));
  },
};

export function handleSignal(signal: Signal, chatId?: string): void {
  handlers[signal](chatId);
}

export function announceScheduleRun({ title, heading: phrase }: ScheduleNotice, chatId = ""): void {
  const heading = formatPhrase(phrase);
  const show = () => handleSignal("showChat", chatId);
  if (!inWindow()) notify(chatId, heading, title, show);
  toast({ text: `${heading}: ${title}`, action: { label: t("files.open"), run: show } });
}

function openAdjacentChat(by: number): void {
  const chats = listedChats(useSession.getState().chats);
  const next = chats[chats.findIndex((chat) => chat.id === openChatId()) + by];
  if (next) navigate({ name: "chat", id: next.id });
}
