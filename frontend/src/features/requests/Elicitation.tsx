import { type Elicitation, openLink } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { Raw } from "../../ui/Disclosure";
import { Footer, Scrolling } from "../../ui/DockedDialog";
import { Form } from "../../ui/Field";
import { attempt } from "../../ui/Toasts";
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
    <Form onSubmit={() => attempt(submit())} className="flex min-h-0 flex-col">
      <Scrolling>
        <p dir="auto" className="text-ui whitespace-pre-wrap wrap-anywhere">
          {signIn ? t("dialog.signIn") : message}
        </p>
        {link && !signIn && <Raw>{link}</Raw>}
        {fields}
      </Scrolling>
      <Footer note={link ? t("elicitation.link", { host: hostOf(link) }) : t("elicitation.goesTo")}>
        <Button disabled={!armed} onClick={() => onAnswer({ choice: "no" })}>
          {t("approval.no")}
        </Button>
        <Button type="submit" look="primary" disabled={!armed}>
          {submitLabel(elicitation)}
        </Button>
      </Footer>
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
