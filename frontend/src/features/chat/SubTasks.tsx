import { Check, CircleAlert, CornerUpLeft } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { api, type Call, type SubTaskStatus } from "../../bridge/index";
import { formatAction, formatPhrase, t } from "../../locales/index";
import { navigate } from "../../state/navigation";
import { useSession } from "../../state/session";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel } from "../../ui/Panel";
import { Spinner } from "../../ui/Spinner";
import { toastOnError } from "../../ui/Toasts";
import type { Step } from "./turns";

const pollMillis = 700;

export function SubTasks({ chatId, steps }: { chatId: string; steps: Step[] }) {
  const calls = steps.map(({ call }) => call).filter(({ action }) => action.verb === "delegate");
  if (calls.length === 0) return null;
  return (
    <Panel role="group" aria-label={t("subTask.all")} className="my-1 empty:hidden">
      {calls.map((call) => (
        <SubTask key={call.id} id={call.id.toLowerCase() + chatId} call={call} />
      ))}
    </Panel>
  );
}

function formatStatus({ end, latest }: SubTaskStatus): string {
  if (!end) return latest ? formatAction(latest, "doing") : t("chat.thinking");
  if (end.problem) return formatPhrase(end.problem.phrase);
  return end.reason === "done" || end.reason === "failed" ? t("subTask.done") : t(`end.${end.reason}`);
}

function SubTask({ id, call }: { id: string; call: Call }) {
  const state = useSession((session) => session.chats[id]?.state);
  const [tick, setTick] = useState(0);
  // A sub-task has no status if it never began, or if this chat is a copy of the one that began it. It is not shown.
  const { value: status } = useLoaded(
    useCallback(() => api.chats.subTaskStatus(id), [id, state]),
    tick,
  );
  const working = status && !status.end;
  useEffect(() => {
    const timer = working ? setInterval(() => setTick(Date.now()), pollMillis) : undefined;
    return () => clearInterval(timer);
  }, [working]);
  if (!status) return null;
  const Mark = status.end?.reason === "done" ? Check : CircleAlert;
  return (
    <fieldset aria-label={call.action.object} className="flex min-w-0 items-center gap-3 py-2 ps-4 pe-2 text-ui">
      {working ? (
        <Spinner />
      ) : (
        <Mark aria-hidden size={16} className={`shrink-0 ${Mark === Check ? "text-accent" : "text-muted"}`} />
      )}
      <div className="min-w-0 flex-1">
        <p dir="auto" className="truncate font-medium">
          {call.action.object}
        </p>
        <p className="truncate text-sm text-muted">{formatStatus(status)}</p>
      </div>
      {working && (
        <Button small variant="quiet" onClick={() => toastOnError(api.chats.stop(id))}>
          {t("cancel")}
        </Button>
      )}
      <Button small variant="quiet" onClick={() => navigate({ name: "chat", id })}>
        {t("files.open")}
      </Button>
    </fieldset>
  );
}

/** Stands in the place of the message box, since a sub-task takes no messages. */
export function BackToParent({ parent }: { parent: string }) {
  return (
    <div className="flex items-center justify-between gap-4 py-3 text-ui text-muted">
      {t("subTask.about")}
      <Button icon={CornerUpLeft} className="text-ink" onClick={() => navigate({ name: "chat", id: parent })}>
        {t("subTask.back")}
      </Button>
    </div>
  );
}
