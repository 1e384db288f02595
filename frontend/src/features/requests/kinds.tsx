import type { ReactNode } from "react";
import type { Request } from "../../bridge";
import { t } from "../../locales";
import { cardTitle } from "../extensions/cards";
import { ApprovalBody, approvalTitle } from "./Approval";
import type { BodyProps } from "./body";
import { ElicitationBody } from "./Elicitation";
import { PasswordBody } from "./Password";
import { QuestionBody } from "./Question";
import { SamplingBody } from "./Sampling";
import { SuggestionBody } from "./Suggestion";

/**
 * A request has exactly one payload field, whose name is its kind.
 * Every kind needs a dialog, except a client action, which clientActions.ts answers without asking.
 */
type DialogKind = Exclude<keyof Request, "id" | "chatId" | "subTask" | "clientAction">;

type Payloads = { [Kind in DialogKind]: NonNullable<Request[Kind]> };

interface DialogView<Payload> {
  title(payload: Payload): string;
  body(payload: Payload, props: BodyProps, folder: string): ReactNode;
}

/** The dialog for each kind of request. When Go's Request gains a kind, tsc fails until it has an entry here. */
const dialogs: { [Kind in DialogKind]: DialogView<Payloads[Kind]> } = {
  approval: {
    title: approvalTitle,
    body: (approval, props, folder) => <ApprovalBody approval={approval} folder={folder} {...props} />,
  },
  question: {
    title: () => t("question.title"),
    body: (question, props) => <QuestionBody question={question} {...props} />,
  },
  elicitation: {
    title: ({ source }) => t("dialog.elicitation", { name: source }),
    body: (elicitation, props) => <ElicitationBody elicitation={elicitation} {...props} />,
  },
  sampling: {
    title: ({ source }) => t("dialog.sampling", { name: source }),
    body: (sampling, props) => <SamplingBody sampling={sampling} {...props} />,
  },
  password: {
    title: ({ file }) => t("dialog.password", { name: file }),
    body: (prompt, props) => <PasswordBody prompt={prompt} {...props} />,
  },
  suggestion: {
    title: (suggestion) =>
      t(suggestion.proposal ? "suggestion.add" : "suggestion.title", { name: cardTitle(suggestion) }),
    body: (suggestion, props) => <SuggestionBody suggestion={suggestion} {...props} />,
  },
};

function bindDialog<Kind extends DialogKind>(kind: Kind, payload: Payloads[Kind]) {
  const view = dialogs[kind];
  return {
    title: view.title(payload),
    body: (props: BodyProps, folder: string) => view.body(payload, props, folder),
  };
}

/** Returns the title and the body of a request's dialog. A client action has none. */
export function dialogFor(request: Request) {
  for (const kind of Object.keys(dialogs) as DialogKind[]) {
    const payload = request[kind];
    if (payload) return bindDialog(kind, payload);
  }
  return undefined;
}

export function requestTitle(request: Request): string {
  return dialogFor(request)?.title ?? "";
}
