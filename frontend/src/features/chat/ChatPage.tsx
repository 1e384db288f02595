import { useEffect } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { closeChat, loadChat, useOpenChat } from "../../state/openChat";
import { answer, useSession, useWaitingRequest } from "../../state/session";
import { Button } from "../../ui/Button";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { Composer } from "../composer/Composer";
import { useChatSettings } from "../connect/useChatSettings";
import { RequestDialog } from "../requests/RequestDialog";
import { TourGuide } from "../tour/Tour";
import { ChatCost } from "../usage/ChatCost";
import { Announcer } from "./Announcer";
import { ChatExtensions } from "./ChatExtensions";
import { ContextMeter } from "./ContextMeter";
import { BackToParent } from "./SubTasks";
import { Transcript } from "./Transcript";

export function ChatPage({ id }: { id: string }) {
  const listed = useSession((state) => state.chats[id]);
  const summary = useOpenChat((state) => (state.id === id ? state.view?.summary : undefined));
  const problem = useOpenChat((state) => (state.id === id ? state.problem : undefined));
  const request = useWaitingRequest(id);
  const { change, dialog } = useChatSettings(summary);
  useEffect(() => {
    void loadChat(id);
    return closeChat;
  }, [id]);

  const title = (summary ?? listed)?.title || t("chats.untitled");
  return (
    <>
      <header className="flex h-12 shrink-0 items-center justify-between gap-4 border-b ps-6 pe-3">
        <h1 className="truncate text-ui font-medium">{title}</h1>
        {summary && (
          <div className="flex shrink-0 items-center">
            <ChatCost chat={summary} />
            <ContextMeter chat={summary} />
            <ChatExtensions chat={summary} />
          </div>
        )}
      </header>
      {dialog}
      {problem && (
        <div className="column py-8">
          <ProblemNote problem={problem}>
            {problem.remedy === "backup" && (
              <Button
                small
                variant="primary"
                onClick={() => toastOnError(api.chats.recover(id).then(() => loadChat(id)))}
              >
                {t("remedy.backup")}
              </Button>
            )}
            <Button small onClick={() => loadChat(id)}>
              {t("tryAgain")}
            </Button>
          </ProblemNote>
        </div>
      )}
      {summary && (
        <>
          {summary.tour && <TourGuide chat={summary} />}
          {summary.trial && summary.state === "working" && (
            <p role="status" className="shrink-0 border-b bg-accent/8 px-6 py-2.5 text-ui">
              {t("schedules.inTrial")}
            </p>
          )}
          <Announcer chatId={id} />
          <Transcript chat={summary} />
          {request && <RequestDialog key={request.id} request={request} chat={summary} />}
          <div className="column shrink-0 pb-2">
            {summary.parent ? (
              <BackToParent parent={summary.parent} />
            ) : (
              <Composer
                draftKey={id}
                chatId={id}
                setup={summary}
                onChange={change}
                answering={Boolean(request?.question)}
                onSend={(text, files) =>
                  request?.question ? answer(request, { choice: "yes", text }) : api.chats.send(id, text, files)
                }
                onStop={summary.state === "working" ? () => toastOnError(api.chats.stop(id)) : undefined}
              />
            )}
          </div>
        </>
      )}
    </>
  );
}
