import { api, inWindow, notify, type ScheduleNotice, type Signal } from "../bridge";
import { say, t } from "../locales";
import { attempt, toast } from "../ui/Toasts";
import { fetchArrivals } from "./arrivals";
import { focusComposer } from "./drafts";
import { findIn, useFinding } from "./finding";
import { go, openChatId } from "./navigation";
import { loadPrefs, touchExtensions, touchLibrary } from "./prefs";
import { listed, useSession } from "./session";

const handlers: Record<Signal, (chatId?: string) => void> = {
  settingsChanged: () => attempt(loadPrefs()),
  extensionsChanged: touchExtensions,
  libraryChanged: touchLibrary,
  arrived: () => attempt(fetchArrivals()),
  showChat: (id) => go(id ? { name: "chat", id } : { name: "library", shelf: "schedules" }),
  newChat: () => {
    go({ name: "new" });
    focusComposer();
  },
  openSettings: () => go({ name: "settings", section: "models" }),
  search: () => useFinding.setState({ paletteOpen: true }),
  find: () => {
    const id = openChatId();
    if (id) findIn(id);
    else obey("search");
  },
  nextChat: () => step(1),
  previousChat: () => step(-1),
  stop: () => {
    const id = openChatId();
    if (id) attempt(api.chats.stop(id));
  },
};

export function obey(signal: Signal, chatId?: string): void {
  handlers[signal](chatId);
}

export function tellOfRun({ title, heading: phrase }: ScheduleNotice, chatId = ""): void {
  const heading = say(phrase);
  const show = () => obey("showChat", chatId);
  if (!inWindow()) notify(chatId, heading, title, show);
  toast({ text: `${heading}: ${title}`, action: { label: t("files.open"), run: show } });
}

function step(by: number): void {
  const chats = listed(useSession.getState().chats);
  const next = chats[chats.findIndex((chat) => chat.id === openChatId()) + by];
  if (next) go({ name: "chat", id: next.id });
}
