import { useId } from "react";
import type { Answer, Request, Summary } from "../../bridge";
import { t } from "../../locales";
import { focusComposer } from "../../state/drafts";
import { answer } from "../../state/session";
import { toastOnError } from "../../ui/Toasts";
import { useArmed } from "../../ui/useArmed";
import { dialogFor } from "./kinds";

/**
 * A request that waits for the user. It stands between the conversation and the composer, so that both stay in
 * reach. Only a password's field takes the focus: otherwise a key meant for the composer answers nothing.
 */
export function RequestDialog({ request, chat }: { request: Request; chat: Pick<Summary, "title" | "folder"> }) {
  const titleId = useId();
  const armed = useArmed();

  function onAnswer(reply: Answer) {
    focusComposer();
    toastOnError(answer(request, reply));
  }

  const dialog = dialogFor(request);
  return (
    <div className="column flex min-h-0 flex-col pb-3">
      <div
        role="alertdialog"
        aria-labelledby={titleId}
        className="flex min-h-0 flex-col rounded-2xl border border-edge bg-raised shadow-float motion-safe:animate-rise"
      >
        <div className="shrink-0 px-5 pt-4 pb-2">
          <p className="truncate text-xs text-muted">
            {request.subTask
              ? t("request.fromSubTask", { title: request.subTask })
              : t("request.from", { title: chat.title })}
          </p>
          <h2 id={titleId} className="line-clamp-2 text-lg font-semibold wrap-anywhere">
            {dialog?.title}
          </h2>
        </div>
        {dialog?.body({ armed, onAnswer }, chat.folder)}
      </div>
    </div>
  );
}
