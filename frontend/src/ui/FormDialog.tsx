import type { ReactNode } from "react";
import type { Problem } from "../bridge";
import { t } from "../locales";
import { useAction } from "./async";
import { Button } from "./Button";
import { Actions, Dialog } from "./Dialog";
import { Form } from "./Field";
import { ProblemNote } from "./ProblemNote";

interface Props {
  title: string;
  verb: string;
  guarded?: boolean;
  /** A further button, at the start of the row. */
  extraButton?: ReactNode;
  cancel?: string;
  /** A problem to show that does not come from submitting. */
  problem?: Problem;
  onSubmit(): Promise<void>;
  onClose(): void;
  children: ReactNode;
}

/** A dialog that is one form, and shows why that was not accepted. */
export function FormDialog({
  title,
  verb,
  guarded,
  extraButton,
  cancel,
  onSubmit,
  onClose,
  children,
  ...given
}: Props) {
  const { run, busy, problem = given.problem } = useAction();
  return (
    <Dialog title={title} guarded={guarded} onClose={onClose}>
      <Form className="flex flex-col gap-4" onSubmit={() => run(onSubmit)}>
        {children}
        {problem && <ProblemNote problem={problem} open />}
        <Actions>
          {extraButton && <div className="me-auto">{extraButton}</div>}
          <Button onClick={onClose}>{cancel ?? t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {verb}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
