import { useState } from "react";
import { api, type FoundService, type Service } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";

interface Props {
  /** Unset for a command of the user's own. */
  service?: Service;
  backLabel: string;
  onBack(): void;
  onConnected(found: FoundService): void;
}

/** Connects an outside agent by its command. */
export function AgentForm({ service, backLabel, onBack, onConnected }: Props) {
  const [command, setCommand] = useState(service?.command ?? "");
  const { run, busy, problem } = useAction();
  const connect = () => run(async () => onConnected(await api.models.connectAgent(service?.id ?? "", command)));
  return (
    <Form onSubmit={connect} className="flex flex-col gap-4">
      <p className="text-ui">{t("agent.warning")}</p>
      <Field
        autoFocus
        required
        label={t("agent.command")}
        hint={t("agent.commandHint")}
        value={command}
        onChange={setCommand}
      />
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button onClick={onBack}>{backLabel}</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {t(busy ? "connect.testing" : "connect.submit")}
        </Button>
      </Actions>
    </Form>
  );
}
