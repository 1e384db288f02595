import {
  Archive,
  ArchiveRestore,
  BookmarkPlus,
  Copy,
  FileCode,
  FileJson,
  FileText,
  type LucideIcon,
  Pin,
  PinOff,
  Share2,
} from "lucide-react";
import { api, type Format, type Shelf, type Summary } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { usePrefsStore } from "../../state/prefs";
import { showRecipeDialog } from "../../state/recipes";
import { useSharing } from "../../state/sharing";
import { toastOnError } from "../../ui/Toasts";
import { exportChat } from "../files/saved";

const formats = [
  ["html", FileCode],
  ["md", FileText],
  ["json", FileJson],
] as const satisfies [Format, unknown][];

/** What the list's menu and the palette can both do with a chat. */
export function actionsOn({ id, shelf, folder, model, mode, parent }: Summary): Command[] {
  const shelve = (to: Shelf) => () => toastOnError(api.chats.shelve(id, to));
  if (parent) return [];
  return [
    {
      label: t("recipes.saveChat"),
      icon: BookmarkPlus,
      run: () => showRecipeDialog({ kind: "draft", chatId: id, setup: { folder, model, mode } }),
    },
    shelf === "pinned"
      ? { label: t("chats.unpin"), icon: PinOff, run: shelve("") }
      : { label: t("chats.pin"), icon: Pin, run: shelve("pinned") },
    shelf === "archived"
      ? { label: t("chats.unarchive"), icon: ArchiveRestore, run: shelve("") }
      : { label: t("chats.archive"), icon: Archive, run: shelve("archived") },
    {
      label: t("chats.duplicate"),
      icon: Copy,
      run: () => toastOnError(api.chats.branch(id, 0).then((copy) => navigate({ name: "chat", id: copy.id }))),
    },
    ...(usePrefsStore.getState().prefs?.relays.length
      ? [{ label: t("share.menu"), icon: Share2, run: () => useSharing.setState({ chatId: id }) }]
      : []),
    ...formats.map(([format, icon]) => ({
      label: t(`export.${format}`),
      icon,
      run: () => toastOnError(exportChat(id, format)),
    })),
  ];
}

export interface Command {
  label: string;
  icon: LucideIcon;
  run(): void;
}
