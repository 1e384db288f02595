import { notify } from "../../bridge";
import { t } from "../../locales";
import { navigate, openChatId } from "../../state/navigation";
import { useSession } from "../../state/session";

/** Tells the system of a question that the user cannot see. It names the chat, and shows nothing of what is asked. */
export function notifyOfRequests(): void {
  useSession.subscribe(({ requests, chats }, before) => {
    for (const { id, chatId, clientAction } of requests) {
      const isNew = !clientAction && !before.requests.some((earlier) => earlier.id === id);
      if (isNew && (chatId !== openChatId() || !document.hasFocus())) {
        const text = chats[chatId]?.title ?? t("chats.untitled");
        notify(chatId, t("notification.title"), text, () => navigate({ name: "chat", id: chatId }));
      }
    }
  });
}
