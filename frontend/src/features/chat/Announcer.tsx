import { useState } from "react";
import { t } from "../../locales";
import { useOpenChat } from "../../state/openChat";
import { useWaitingRequest } from "../../state/session";
import { requestTitle } from "../requests/kinds";

/**
 * Tells a screen reader of a question, and of a reply once it is whole.
 * What was there when the chat opened is not read out.
 */
export function Announcer({ chatId }: { chatId: string }) {
  const entries = useOpenChat((state) => state.view?.entries) ?? [];
  const [known] = useState(entries.at(-1)?.seq ?? 0);
  const request = useWaitingRequest(chatId);
  const last = entries.findLast(({ end, prompt, resume }) => end || prompt || resume);
  const reply = entries.findLast((entry) => entry.reply || entry.prompt)?.reply?.text ?? "";
  const ended = last?.end && last.seq > known ? last.end.reason : undefined;
  return (
    <div className="sr-only">
      <p aria-live="assertive">{request && t("announce.request", { title: requestTitle(request) })}</p>
      <p aria-live="polite">
        {ended === "done" && t("announce.done", { reply })}
        {ended && ended !== "done" && ended !== "failed" && t(`end.${ended}`)}
      </p>
    </div>
  );
}
