import { useCallback, useState } from "react";
import { api, type Facts, type Model, type Price, type ToolCalling } from "../../bridge";
import { t } from "../../locales";
import { formatPrice } from "../../locales/money";
import { formatNumber } from "../../locales/numbers";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Actions } from "../../ui/Dialog";
import { Form } from "../../ui/Field";
import { NumberField } from "../../ui/NumberField";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toast } from "../../ui/Toasts";
import { ModelPicker } from "../connect/ModelPicker";

const ways: ToolCalling[] = ["", "native", "text"];
const answers = { auto: undefined, yes: true, no: false };
const answerNames = ["auto", "yes", "no"] as const;
const priceParts = ["input", "output", "cacheRead", "cacheWrite"] as const;
const largestWindow = 1e9;

/** What the user can put right about a model, where its server and the catalogue are wrong or silent. */
export function ModelFactsSection({ model: defaultModel }: { model: Model }) {
  const [model, setModel] = useState(defaultModel);
  const load = useCallback(async () => {
    const facts = await api.models.facts(model);
    const estimate = facts.traits.price ? undefined : await api.spending.estimate(model);
    return { model, facts, estimate };
  }, [model]);
  const { value } = useLoaded(load);
  const picker = <ModelPicker value={model} onChange={setModel} trigger={<Button small>{t("facts.other")}</Button>} />;
  return (
    <Section title={model.name} about={t("facts.about")} action={picker}>
      {value && <FactsForm key={`${value.model.provider} ${value.model.name}`} {...value} />}
    </Section>
  );
}

function FactsForm({ model, facts, estimate }: { model: Model; facts: Facts; estimate?: Price }) {
  const [own, setOwn] = useState(facts.own);
  const [typed, setTyped] = useState<Partial<Record<keyof Price, string>>>({});
  const { run, busy, problem } = useAction();
  function savedTextOf(part: keyof Price): string {
    const saved = facts.own.price;
    if (!saved) return "";
    // A cache price of zero means that none was given, while any other price of zero means free.
    const whenZero = part.startsWith("cache") ? "" : "0";
    return `${saved[part] || whenZero}`;
  }
  const textOf = (part: keyof Price) => typed[part] ?? savedTextOf(part);
  // A part that is left empty stays as it is known or estimated, so that half a price does not make the rest free.
  const known = facts.traits.price ?? { ...estimate, cacheRead: 0, cacheWrite: 0 };
  const partOf = (part: keyof Price) => (textOf(part) ? Number(textOf(part)) : (known[part] ?? 0));
  const save = () =>
    run(async () => {
      const [input = 0, output = 0, cacheRead = 0, cacheWrite = 0] = priceParts.map(partOf);
      const price = priceParts.some(textOf) ? { input, output, cacheRead, cacheWrite } : undefined;
      await api.models.correct(model, { ...own, price });
      toast({ text: t("facts.saved") });
    });
  return (
    <Form aria-label={model.name} onSubmit={save}>
      <Panel>
        <Row title={t("facts.tools")} about={t("facts.toolsAbout")}>
          <Segments
            label={t("facts.tools")}
            value={own.tools}
            options={ways.map((way) => ({ value: way, label: t(`facts.${way || "auto"}`) }))}
            onChange={(tools) => setOwn({ ...own, tools })}
          />
        </Row>
        {(["sees", "small"] as const).map((fact) => (
          <Row key={fact} title={t(`facts.${fact}`)} about={t(`facts.${fact}About`)}>
            <Segments
              label={t(`facts.${fact}`)}
              value={answerNames.find((name) => answers[name] === own[fact]) ?? "auto"}
              options={answerNames.map((name) => ({ value: name, label: t(`facts.${name}`) }))}
              onChange={(name) => setOwn({ ...own, [fact]: answers[name] })}
            />
          </Row>
        ))}
        <Row title={t("facts.ownContext")} about={t("facts.ownContextAbout")}>
          <Switch
            label={t("facts.ownContext")}
            checked={own.ownContext}
            onChange={(ownContext) => setOwn({ ...own, ownContext })}
          />
        </Row>
        <div className="flex flex-col gap-4 p-4">
          <NumberField
            label={t("facts.window")}
            hint={t("facts.windowHint")}
            placeholder={facts.traits.window ? `${facts.traits.window}` : t("facts.unknown")}
            whole
            min={0}
            max={largestWindow}
            value={own.window ? `${own.window}` : ""}
            onChange={(plain) => setOwn({ ...own, window: Number(plain) })}
          />
          <div className="grid grid-cols-4 gap-x-3 gap-y-1.5">
            {priceParts.map((part) => (
              <NumberField
                key={part}
                label={t(`facts.${part}`)}
                placeholder={
                  facts.traits.price
                    ? formatNumber((facts.traits.price[part] || facts.traits.price.input).toFixed(4))
                    : t("facts.unknown")
                }
                min={0}
                value={textOf(part)}
                onChange={(text) => setTyped({ ...typed, [part]: text })}
              />
            ))}
            <p className="col-span-full text-sm text-muted">{t("facts.priceHint")}</p>
            {estimate && !priceParts.some(textOf) && (
              <p className="col-span-full text-sm text-muted">{formatPrice({ estimate })}</p>
            )}
          </div>
          {problem && <ProblemNote problem={problem} />}
          <Actions>
            <Button type="submit" variant="primary" busy={busy}>
              {t("facts.save")}
            </Button>
          </Actions>
        </div>
      </Panel>
    </Form>
  );
}
