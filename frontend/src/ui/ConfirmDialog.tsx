import type { ReactNode } from "react";
import { t } from "../locales";
import { useAction } from "./async";
import { Button } from "./Button";
import { Actions, Dialog } from "./Dialog";
import { ProblemNote } from "./ProblemNote";

interface Props {
  title: string;
  text: string;
  verb: string;
  children?: ReactNode;
  onConfirm(): Promise<void>;
  onClose(): void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ title, text, verb, children, onConfirm, onClose }: Props) {
  const { run, busy, problem } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p className="text-ui">{text}</p>
        {children}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button variant="primary" busy={busy} onClick={() => run(() => onConfirm().then(onClose))}>
            {verb}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}
