import { Braces, Compass, Library, Settings, SquarePen, TextSearch } from "lucide-react";
import type { Summary } from "../../bridge";
import { t } from "../../locales";
import { librarySections, navigate, openChatId, settingsSections } from "../../state/navigation";
import { useSession } from "../../state/session";
import { handleSignal } from "../../state/signals";
import { toastOnError } from "../../ui/Toasts";
import { exportChat } from "../files/saved";
import type { Command } from "../sidebar/actions";
import { actionsOn } from "../sidebar/actions";
import { startTour } from "../tour/Tour";

function chatCommands(chat: Summary): Command[] {
  return [
    { label: t("find.label"), icon: TextSearch, run: () => handleSignal("find") },
    ...actionsOn(chat),
    { label: t("export.jsonl"), icon: Braces, run: () => toastOnError(exportChat(chat.id, "jsonl")) },
  ];
}

export function commandsFor(query: string): Command[] {
  const chat = useSession.getState().chats[openChatId() ?? ""];
  const commands: Command[] = [
    { label: t("chats.new"), icon: SquarePen, run: () => handleSignal("newChat") },
    ...(chat ? chatCommands(chat) : []),
    ...librarySections.map((section) => ({
      label: `${t("library.title")} · ${t(`library.${section}`)}`,
      icon: Library,
      run: () => navigate({ name: "library", section }),
    })),
    ...settingsSections.map((section) => ({
      label: `${t("settings.title")} · ${t(`settings.${section}`)}`,
      icon: Settings,
      run: () => navigate({ name: "settings", section }),
    })),
    { label: t("tour.start"), icon: Compass, run: startTour },
  ];
  return commands.filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()));
}
