import { useState } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Form, Input } from "../../ui/Field";
import { useNumberInput } from "../../ui/NumberField";
import { Panel, Row } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toast } from "../../ui/Toasts";

const kinds = ["task", "month", "tokens"] as const;
const million = 1e6;
const highestLimit = 1e9;

export function LimitsForm() {
  const { task, month, tokens } = usePrefs().limits;
  const [limits, setLimits] = useState({
    task: `${task || ""}`,
    month: `${month || ""}`,
    tokens: `${tokens / million || ""}`,
  });
  const { run, busy, problem } = useAction();
  const save = () =>
    run(async () => {
      await api.spending.setLimits({
        task: Number(limits.task),
        month: Number(limits.month),
        tokens: Math.round(Number(limits.tokens) * million),
      });
      toast({ text: t("facts.saved") });
    });
  return (
    <Form onSubmit={save}>
      <Panel>
        {kinds.map((kind) => (
          <LimitRow
            key={kind}
            kind={kind}
            value={limits[kind]}
            onChange={(value) => setLimits({ ...limits, [kind]: value })}
          />
        ))}
        <div className="flex flex-col gap-3 px-4 py-3">
          {problem && <ProblemNote problem={problem} />}
          <Actions>
            <Button type="submit" variant="primary" busy={busy}>
              {t("limits.save")}
            </Button>
          </Actions>
        </div>
      </Panel>
    </Form>
  );
}

interface RowProps {
  kind: (typeof kinds)[number];
  value: string;
  onChange(value: string): void;
}

function LimitRow({ kind, value, onChange }: RowProps) {
  const { input, error } = useNumberInput({ value, onChange, min: 0, max: highestLimit });
  return (
    <Row title={t(`limits.${kind}`)} about={error || t(`limits.${kind}About`)}>
      <div className="w-28">
        <Input
          aria-label={t(`limits.${kind}`)}
          placeholder={t("limits.none")}
          className="text-end tabular-nums"
          {...input}
        />
      </div>
    </Row>
  );
}
