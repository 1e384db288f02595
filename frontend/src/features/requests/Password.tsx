import { useState } from "react";
import type { PasswordPrompt } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { DockedBody, DockedFooter } from "../../ui/DockedDialog";
import { Field, Form } from "../../ui/Field";
import type { BodyProps } from "./body";

/** Asks for the password of a locked file. */
export function PasswordBody({ prompt, armed, onAnswer }: BodyProps & { prompt: PasswordPrompt }) {
  const [password, setPassword] = useState("");
  return (
    <Form onSubmit={() => onAnswer({ choice: "yes", password })} className="flex min-h-0 flex-col">
      <DockedBody>
        {prompt.wasWrong && (
          <p role="alert" className="text-ui text-danger">
            {t("dialog.passwordWrong")}
          </p>
        )}
        <Field
          // Without the focus, a password would be typed into the composer, and sent to the model.
          autoFocus
          type="password"
          label={t("password.label")}
          hint={t("password.kept")}
          value={password}
          onChange={setPassword}
        />
      </DockedBody>
      <DockedFooter note={t("dialog.passwordPrivate")}>
        <Button disabled={!armed} onClick={() => onAnswer({ choice: "no" })}>
          {t("approval.no")}
        </Button>
        <Button type="submit" variant="primary" disabled={!armed || password === ""}>
          {t("password.open")}
        </Button>
      </DockedFooter>
    </Form>
  );
}
