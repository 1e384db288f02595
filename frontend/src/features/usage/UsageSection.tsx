import { ChevronLeft, ChevronRight } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Statement } from "../../bridge";
import { dateLocale, t } from "../../locales";
import { formatCost, formatDollars, formatRate } from "../../locales/money";
import { useLoaded } from "../../ui/async";
import { IconButton } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Panel, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { PlanNote, usePlan } from "../connect/Plan";
import { DayChart } from "./DayChart";
import { LimitsForm } from "./LimitsForm";
import { PricesSection } from "./PricesSection";
import { SumTable } from "./SumTable";
import { dateOf, seriesOf } from "./series";

export function UsageSection() {
  const [month, setMonth] = useState("");
  const { value, problem } = useLoaded(useCallback(() => api.spending.statement(month), [month]));
  return (
    <>
      {problem && <ProblemNote problem={problem} />}
      {value && <Month statement={value} onMove={setMonth} />}
      <Section title={t("limits.title")} about={t("limits.about")}>
        <LimitsForm />
      </Section>
      <PricesSection />
    </>
  );
}

/** Says how much of a month is an estimate, and at which rate. */
function Estimates({ dollars }: { dollars: number }) {
  const { value: price } = useLoaded(useCallback(() => api.spending.cautiousPrice(), []));
  if (!price) return null;
  return (
    <p className="text-ui text-muted">
      {t("usage.estimates", { amount: formatDollars(dollars), price: formatRate(price) })}
    </p>
  );
}

function Month({ statement, onMove }: { statement: Statement; onMove(month: string): void }) {
  const { month, months, total, days, shares } = statement;
  const earlier = months[months.indexOf(month) - 1];
  const later = months[months.indexOf(month) + 1];
  const series = seriesOf(days);
  const plan = usePlan();
  const arrows = months.length > 1 && (
    <div className="flex">
      <IconButton
        label={t("usage.earlier")}
        icon={ChevronLeft}
        disabled={!earlier}
        onClick={() => onMove(earlier ?? "")}
      />
      <IconButton label={t("usage.later")} icon={ChevronRight} disabled={!later} onClick={() => onMove(later ?? "")} />
    </div>
  );
  const dayName = (day: number) =>
    dateOf(month, day).toLocaleDateString(dateLocale(), { month: "short", day: "numeric" });
  const name = dateOf(month, 1).toLocaleDateString(dateLocale(), { month: "long", year: "numeric" });
  return (
    <Section title={`${name} · ${formatCost(total)}`} about={t("usage.about")} action={arrows}>
      {days.length === 0 ? (
        <Panel className="px-4 py-3 text-ui text-muted">{t("usage.none")}</Panel>
      ) : (
        <>
          <Panel>
            <DayChart month={month} series={series} inDollars={total.dollars > 0} />
            <SumTable heading={t("models.pick")} rows={series} />
          </Panel>
          {series.some(({ provider }) => provider === plan?.id) && <PlanNote />}
          {total.estimated > 0 && <Estimates dollars={total.estimated} />}
          <Disclosure summary={t("usage.details")}>
            <div className="mt-2 flex flex-col gap-3">
              <Panel>
                <SumTable
                  heading={t("usage.purpose")}
                  rows={shares.map(({ purpose, sum }) => ({ key: purpose, name: t(`purpose.${purpose}`), sum }))}
                />
              </Panel>
              <Panel>
                <SumTable
                  heading={t("usage.day")}
                  rows={days.map(({ day, model, sum }) => ({
                    key: `${day} ${model.provider} ${model.name}`,
                    name: `${dayName(day)} · ${model.name}`,
                    provider: model.provider,
                    sum,
                  }))}
                />
              </Panel>
            </div>
          </Disclosure>
        </>
      )}
    </Section>
  );
}
