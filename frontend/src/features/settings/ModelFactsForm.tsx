import { useCallback, useState } from "react";
import { api, type Model, type ModelFacts, type ToolCalling } from "../../bridge";
import { t } from "../../locales";
import { useAction, useLoaded } from "../../state/async";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Actions } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { Panel, Row, Section } from "../../ui/Panel";
import { toast } from "../../ui/Toasts";
import { ProblemNote } from "../problem/ProblemNote";

const ways: ToolCalling[] = ["", "native", "text"];

/** What the user can put right about a model, where its server does not say. */
export function ModelFactsSection({ model: { provider, name } }: { model: Model }) {
  const { value } = useLoaded(useCallback(() => api.models.facts({ provider, name }), [provider, name]));
  return (
    <Section title={name} about={t("facts.about")}>
      {value && <FactsForm model={{ provider, name }} saved={value} />}
    </Section>
  );
}

function FactsForm({ model, saved }: { model: Model; saved: ModelFacts }) {
  const [facts, setFacts] = useState(saved);
  const { run, busy, problem } = useAction();
  const save = () => run(() => api.models.correct(model, facts).then(() => toast({ text: t("facts.saved") })));
  return (
    <Form aria-label={model.name} onSubmit={save}>
      <Panel>
        <Row title={t("facts.tools")} about={t("facts.toolsAbout")}>
          <Segments
            label={t("facts.tools")}
            value={facts.tools}
            options={ways.map((way) => ({ value: way, label: t(`facts.${way || "auto"}`) }))}
            onChange={(tools) => setFacts({ ...facts, tools })}
          />
        </Row>
        <div className="flex flex-col gap-4 p-4">
          <Field
            label={t("facts.window")}
            hint={t("facts.windowHint")}
            inputMode="numeric"
            maxLength={9}
            value={facts.window ? `${facts.window}` : ""}
            onChange={(typed) => setFacts({ ...facts, window: Number(typed.replace(/\D/g, "")) })}
          />
          {problem && <ProblemNote problem={problem} />}
          <Actions>
            <Button type="submit" look="primary" busy={busy}>
              {t("facts.save")}
            </Button>
          </Actions>
        </div>
      </Panel>
    </Form>
  );
}
