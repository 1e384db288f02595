import { AppWindow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type App, type Call, openLink } from "../../bridge";
import { t } from "../../locales";
import { suggestDraft, useDrafts } from "../../state/drafts";
import { Button } from "../../ui/Button";
import { Raw } from "../../ui/Disclosure";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Waiting } from "../../ui/Spinner";
import { toastOnError } from "../../ui/Toasts";
import { useArmed } from "../../ui/useArmed";
import { type PendingAppRequest, useApp } from "./useApp";

interface Props {
  chatId: string;
  call: Call;
  app: App;
}

/** An extension's own view of a result. It is someone else's code, so an old one runs only when it is asked for. */
export function AppCard({ autoOpen, ...props }: Props & { autoOpen: boolean }) {
  const [shown, setShown] = useState(autoOpen);
  return (
    <Panel role="group" aria-label={t("app.title", { name: props.app.source })} className="my-1">
      {shown ? (
        <Running {...props} onHide={() => setShown(false)} />
      ) : (
        <Caption {...props}>
          <Button small variant="quiet" onClick={() => setShown(true)}>
            {t("app.show")}
          </Button>
        </Caption>
      )}
    </Panel>
  );
}

function Caption({ call, app, hosts = [], children }: Props & { hosts?: string[]; children: ReactNode }) {
  return (
    <div className="flex items-center gap-2 py-1 ps-4 pe-1 text-sm text-muted">
      <AppWindow aria-hidden size={16} className="shrink-0" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        {t("app.caption", { tool: call.action.object, name: app.source })}
        {hosts.length > 0 && <span className="block text-xs">{t("app.hosts", { hosts: hosts.join(", ") })}</span>}
      </p>
      {children}
    </div>
  );
}

function Running({ onHide, ...props }: Props & { onHide(): void }) {
  const { frame, view, problem, height, request, teardown } = useApp(props.chatId, props.call);
  return (
    <>
      <Caption {...props} hosts={view?.hosts}>
        <Button small variant="quiet" onClick={() => teardown().then(onHide)}>
          {t("app.hide")}
        </Button>
      </Caption>
      {request && <AppRequestBar request={request} chatId={props.chatId} />}
      {!view && (
        <div className="p-3">{problem ? <ProblemNote problem={problem} /> : <Waiting>{t("app.loading")}</Waiting>}</div>
      )}
      {/* With allow-same-origin, the frame could call Go on Linux. */}
      <iframe
        ref={frame}
        title={t("app.title", { name: props.app.source })}
        sandbox="allow-scripts"
        referrerPolicy="no-referrer"
        hidden={!view}
        style={{ height }}
        className="w-full"
      />
    </>
  );
}

const bringIntoView = (bar: HTMLElement | null) => void bar?.scrollIntoView({ block: "nearest" });

function AppRequestBar({ request: { kind, text, answer }, chatId }: { request: PendingAppRequest; chatId: string }) {
  const armed = useArmed();
  function grant() {
    if (kind === "link") toastOnError(openLink(text));
    else suggestDraft(chatId, [useDrafts.getState()[chatId], text].filter(Boolean).join("\n\n"));
    answer(true);
  }
  return (
    <div role="alert" ref={bringIntoView} className="flex flex-col gap-2 px-4 py-3 text-ui">
      <p>{t(`app.wish.${kind}`)}</p>
      <Raw>{text}</Raw>
      <div className="flex justify-end gap-2">
        <Button small onClick={() => answer(false)}>
          {t("approval.no")}
        </Button>
        <Button small variant="primary" disabled={!armed} onClick={grant}>
          {t(kind === "link" ? "elicitation.open" : "commands.write")}
        </Button>
      </div>
    </div>
  );
}
