import { useEffect, useEffectEvent } from "react";
import { api, type ChatRef, type Prompt } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";
import { useInputs } from "../form/useInputs";

interface Props {
  prompt: Prompt;
  chatRef: ChatRef;
  onWritten(text: string): void;
  onClose(): void;
}

/** Asks for what an extension needs to know to write a message. One that needs nothing is written at once. */
export function PromptDialog({ prompt, chatRef, onWritten, onClose }: Props) {
  const { values, fields } = useInputs(prompt.inputs);
  const { run, busy, problem } = useAction();
  const write = () =>
    run(async () => {
      const entered = Object.entries(values).flatMap(([name, [value]]) => (value ? [[name, value] as const] : []));
      onWritten(await api.extensions.writePrompt(chatRef, prompt.extension, prompt.name, Object.fromEntries(entered)));
      onClose();
    });
  const writeIfReady = useEffectEvent(() => prompt.inputs.length === 0 && write());
  useEffect(() => void writeIfReady(), []);

  return (
    <Dialog title={prompt.title} onClose={onClose}>
      <Form onSubmit={write} className="flex flex-col gap-4">
        <p className="-mt-2 text-ui text-muted">{prompt.about || prompt.source}</p>
        {fields}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t("commands.write")}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
