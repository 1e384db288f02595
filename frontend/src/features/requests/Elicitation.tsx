import { type Elicitation, openLink } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { Raw } from "../../ui/Disclosure";
import { DockedBody, DockedFooter } from "../../ui/DockedDialog";
import { Form } from "../../ui/Field";
import { toastOnError } from "../../ui/Toasts";
import { useInputs } from "../form/useInputs";
import type { BodyProps } from "./body";

/** An extension's own form, or the link that it wants visited. */
export function ElicitationBody({ elicitation, armed, onAnswer }: BodyProps & { elicitation: Elicitation }) {
  const { message, link, signIn, inputs } = elicitation;
  const { values, fields } = useInputs(inputs);
  async function submit() {
    if (link) await openLink(link);
    onAnswer({ choice: "yes", values });
  }
  return (
    <Form onSubmit={() => toastOnError(submit())} className="flex min-h-0 flex-col">
      <DockedBody>
        <p dir="auto" className="text-ui whitespace-pre-wrap wrap-anywhere">
          {signIn ? t("dialog.signIn") : message}
        </p>
        {link && !signIn && <Raw>{link}</Raw>}
        {fields}
      </DockedBody>
      <DockedFooter note={link ? t("elicitation.link", { host: hostOf(link) }) : t("elicitation.goesTo")}>
        <Button disabled={!armed} onClick={() => onAnswer({ choice: "no" })}>
          {t("approval.no")}
        </Button>
        <Button type="submit" variant="primary" disabled={!armed}>
          {submitLabel(elicitation)}
        </Button>
      </DockedFooter>
    </Form>
  );
}

function submitLabel({ signIn, link }: Elicitation): string {
  if (signIn) return t("extensions.signIn");
  return t(link ? "elicitation.open" : "elicitation.send");
}

function hostOf(link: string): string {
  return (URL.canParse(link) && new URL(link).host) || link;
}
