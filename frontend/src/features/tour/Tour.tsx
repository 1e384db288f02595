import { Compass } from "lucide-react";
import { api, type Entry, type Summary } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { useOpenChat } from "../../state/openChat";
import { useWaitingRequest } from "../../state/session";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";

export function startTour(): void {
  toastOnError(api.chats.startTour().then(({ id }) => navigate({ name: "chat", id })));
}

/** The task is a real one, so the guide goes by what has happened, and not by a script. */
function stageOf(chat: Summary, entries: Entry[], asked: boolean) {
  if (entries.some(({ undo }) => undo)) return "undone";
  if (asked) return "approve";
  if (chat.state === "working") return "watch";
  return entries.some(({ changed }) => changed) ? "undo" : "nothing";
}

export function TourGuide({ chat }: { chat: Summary }) {
  const asked = Boolean(useWaitingRequest(chat.id)?.approval);
  const stage = useOpenChat((state) => stageOf(chat, state.view?.entries ?? [], asked));
  const finished = stage === "undone";
  return (
    <aside
      aria-label={t("tour.title")}
      className="flex shrink-0 items-center gap-3 border-b bg-accent/8 py-2 ps-6 pe-3 text-ui"
    >
      <Compass aria-hidden size={16} className="shrink-0 text-accent" />
      <p role="status" className="flex-1">
        {t(`tour.${stage}`)}
      </p>
      <Button
        small
        variant={finished ? "primary" : "quiet"}
        onClick={() => toastOnError(api.chats.endTour(chat.id).then(() => finished && navigate({ name: "new" })))}
      >
        {t(finished ? "tour.finish" : "tour.skip")}
      </Button>
    </aside>
  );
}
