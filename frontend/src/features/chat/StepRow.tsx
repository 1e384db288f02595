import { useCallback } from "react";
import { api } from "../../bridge";
import { formatAction, formatDuration, t } from "../../locales";
import { useOpenChat } from "../../state/openChat";
import { useWaitingRequest } from "../../state/session";
import { useLoaded, useNow } from "../../ui/async";
import { Disclosure, Raw } from "../../ui/Disclosure";
import type { Phase } from "../../ui/OutcomeMark";
import { OutcomeMark, phaseMarks } from "../../ui/OutcomeMark";
import { Spinner } from "../../ui/Spinner";
import type { Step } from "./turns";

const liveLines = 6;

function phaseOf({ result }: Step, waiting?: boolean, byApp?: boolean): Phase {
  if (result) return result.outcome;
  if (waiting) return "waiting";
  // An app's call stands in no queue, so one that neither runs nor waits was cut off.
  return byApp ? "interrupted" : "queued";
}

/** One call as one sentence, with its state and duration. The raw call is underneath. */
export function StepRow({ step, chatId, byApp }: { step: Step; chatId: string; byApp?: boolean }) {
  const { call, result } = step;
  const running = useOpenChat((state) => state.view?.running.find((progress) => progress.callId === call.id));
  const waiting = useWaitingRequest(chatId)?.approval?.previews.some((preview) => preview.callId === call.id);
  const phase = phaseOf(step, waiting, byApp);
  const [, colour] = phaseMarks[phase];
  const action = result?.action ?? call.action;
  const restingForm = phase === "done" ? "done" : "todo";

  const summary = (
    <>
      {running ? <Spinner /> : <OutcomeMark phase={phase} />}
      <span className="truncate">{formatAction(action, running ? "doing" : restingForm)}</span>
      <span className="flex shrink-0 gap-2 text-xs tabular-nums">
        {call.action.source && <span className="rounded bg-wash px-1.5">{call.action.source}</span>}
        {action.lasting && phase !== "declined" && phase !== "notRun" && <span>{t("step.lasting")}</span>}
        {phase === "waiting" && <span className={colour}>{t("chats.needsYou")}</span>}
        {result && phase !== "done" && <span className={colour}>{t(`outcome.${result.outcome}`)}</span>}
        {running ? <Elapsed since={running.started} /> : phase === "done" && formatDuration(result?.millis ?? 0)}
      </span>
    </>
  );
  return (
    <div>
      <Disclosure summary={summary}>
        <Details step={step} chatId={chatId} />
      </Disclosure>
      {running?.output && (
        <div className="ms-6 mb-2 text-muted">
          <Raw>{running.output.trimEnd().split("\n").slice(-liveLines).join("\n")}</Raw>
        </div>
      )}
    </div>
  );
}

function Elapsed({ since }: { since: string }) {
  const seconds = Math.floor((useNow() - Date.parse(since)) / 1000);
  return seconds > 0 && formatDuration(seconds * 1000);
}

function Details({ step: { call, result }, chatId }: { step: Step; chatId: string }) {
  return (
    <section aria-label={t("details")} className="ms-6 mb-3 flex flex-col gap-1.5">
      <p className="text-xs text-muted">{t("step.input", { tool: call.tool })}</p>
      <Raw>{JSON.stringify(call.arguments, null, 2)}</Raw>
      {result && <p className="text-xs text-muted">{t("step.output")}</p>}
      {result?.text && <Raw>{result.text}</Raw>}
      {result?.images?.map(({ file }) => (
        <StoredImage key={file} chatId={chatId} file={file} />
      ))}
    </section>
  );
}

function StoredImage({ chatId, file }: { chatId: string; file: string }) {
  const { value, problem } = useLoaded(useCallback(() => api.chats.image(chatId, file), [chatId, file]));
  if (problem) return <p className="text-sm text-danger">{t("problem.image")}</p>;
  return value && <img src={value} alt={t("step.image")} className="max-h-64 self-start rounded-lg border" />;
}
