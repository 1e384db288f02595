import { api, type ClientAction, copyText, inWindow, openLink, problemOf, type Request } from "../../bridge";
import { formatPhrase } from "../../locales";
import { answer, useSession } from "../../state/session";
import { toastOnError } from "../../ui/Toasts";

/** Runs the Frontend tools that need no answer from a person. They have passed the gate already. */
export function runClientActions(): void {
  const taken = new Set<string>();
  const takeAll = () => {
    // Of several tabs, the one in sight does the work.
    if (!inWindow() && document.hidden) return;
    for (const request of useSession.getState().requests) {
      if (request.clientAction && !taken.has(request.id)) {
        taken.add(request.id);
        toastOnError(run(request, request.clientAction));
      }
    }
  };
  useSession.subscribe(takeAll);
  document.addEventListener("visibilitychange", takeAll);
}

async function run(request: Request, clientAction: ClientAction): Promise<void> {
  try {
    if (clientAction.copy) await copyText(clientAction.copy);
    if (clientAction.openLink) await openLink(clientAction.openLink);
    if (clientAction.openFile) await api.desktop.openFile(clientAction.openFile);
  } catch (error) {
    const { phrase, detail = "" } = problemOf(error);
    return answer(request, { choice: "no", text: `${formatPhrase(phrase)} ${detail}` });
  }
  return answer(request, { choice: "yes" });
}
