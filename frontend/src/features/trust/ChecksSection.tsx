import { type ReactNode, useState } from "react";
import { api, type Checks, type Safety } from "../../bridge";
import { t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Field, Form, TextField } from "../../ui/Field";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toast } from "../../ui/Toasts";

export function ChecksSection() {
  const { value, problem } = useLoaded(api.trust.checks);
  return (
    <Section title={t("checks.title")} about={t("checks.about")}>
      {problem && <ProblemNote problem={problem} />}
      {value && <ChecksForm saved={value} />}
    </Section>
  );
}

const classifiers = [
  ["promptClassifier", "promptKey"],
  ["commandClassifier", "commandKey"],
] as const;

function ChecksForm({ saved }: { saved: Checks }) {
  const [form, setForm] = useState(saved);
  const { run, busy, problem } = useAction();
  const { safety } = form;
  const change = (part: Partial<Safety>) => setForm({ ...form, safety: { ...safety, ...part } });
  const tidy = (hosts: string[]) => hosts.map((host) => host.trim()).filter(Boolean);
  const save = () =>
    run(async () => {
      const lists = { allowedHosts: tidy(safety.allowedHosts), gitHosts: tidy(safety.gitHosts) };
      await api.trust.setChecks({ ...form, safety: { ...safety, ...lists } });
      toast({ text: t("checks.saved") });
    });
  return (
    <Form aria-label={t("checks.title")} onSubmit={save}>
      <Panel>
        <Optional
          name="review"
          on={safety.review.enabled}
          onSwitch={(enabled) => change({ review: { ...safety.review, enabled } })}
        >
          <TextField
            label={t("checks.rules")}
            rows={5}
            value={safety.review.rules}
            onChange={(rules) => change({ review: { ...safety.review, rules } })}
          />
        </Optional>
        {classifiers.map(([name, key]) => (
          <Optional
            key={name}
            name={name}
            on={safety[name].enabled}
            onSwitch={(enabled) => change({ [name]: { ...safety[name], enabled } })}
          >
            <Field
              label={t("extensions.address")}
              required
              value={safety[name].endpoint}
              onChange={(endpoint) => change({ [name]: { ...safety[name], endpoint: endpoint.trim() } })}
            />
            <Field
              type="password"
              label={t("connect.optionalKey")}
              value={form[key]}
              onChange={(typed) => setForm({ ...form, [key]: typed })}
            />
          </Optional>
        ))}
        <div className="flex flex-col gap-4 p-4">
          <TextField
            label={t("checks.blocked")}
            hint={t("checks.blockedHint")}
            rows={2}
            value={form.blocked}
            onChange={(blocked) => setForm({ ...form, blocked })}
          />
          {(["allowedHosts", "gitHosts"] as const).map((list) => (
            <TextField
              key={list}
              label={t(`checks.${list}`)}
              rows={2}
              value={safety[list].join("\n")}
              onChange={(lines) => change({ [list]: lines.split("\n") })}
            />
          ))}
          {problem && <ProblemNote problem={problem} />}
          <Actions>
            <Button type="submit" variant="primary" busy={busy}>
              {t("checks.save")}
            </Button>
          </Actions>
        </div>
      </Panel>
    </Form>
  );
}

interface OptionalProps {
  name: "review" | (typeof classifiers)[number][0];
  on: boolean;
  onSwitch(on: boolean): void;
  children: ReactNode;
}

function Optional({ name, on, onSwitch, children }: OptionalProps) {
  return (
    <div>
      <Row title={t(`checks.${name}`)} about={t(`checks.${name}.about`)}>
        <Switch label={t(`checks.${name}`)} checked={on} onChange={onSwitch} />
      </Row>
      {on && <div className="flex flex-col gap-4 px-4 pb-4">{children}</div>}
    </div>
  );
}
