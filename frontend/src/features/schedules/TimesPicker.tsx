import { useCallback } from "react";
import { api, type ScheduleTimes } from "../../bridge";
import { t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { Disclosure } from "../../ui/Disclosure";
import { Field, Select } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";
import {
  cronOf,
  defaultRecurrence,
  formatClock,
  formatDue,
  formatWeekday,
  frequencies,
  type Recurrence,
  recurrenceOf,
} from "./times";

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);

export function TimesPicker({ times, onChange }: { times: ScheduleTimes; onChange(times: ScheduleTimes): void }) {
  const recurrence = recurrenceOf(times.cron);
  const set = (change: Partial<Recurrence>) =>
    onChange({ ...times, cron: cronOf({ ...defaultRecurrence, ...recurrence, ...change }) });
  const { value: next, problem } = useLoaded(useCallback(() => api.schedules.next(times), [times]));
  const zones = [...new Set(["", times.zone, ...Intl.supportedValuesOf("timeZone")])];
  return (
    <div className="flex flex-col gap-2">
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <Select
          label={t("times.rhythm")}
          value={recurrence?.frequency ?? "other"}
          options={[...frequencies, ...(recurrence ? [] : (["other"] as const))].map((value) => ({
            value,
            label: t(`rhythm.${value}`),
          }))}
          onChange={(frequency) => frequency !== "other" && set({ frequency })}
        />
        {recurrence && <DayAndTime recurrence={recurrence} onChange={set} />}
      </div>
      {problem && <ProblemNote problem={problem} open />}
      <p role="status" className="min-h-5 text-sm text-muted">
        {next && t("schedules.next", { times: next.map(formatDue).join(" · ") })}
      </p>
      <Disclosure summary={t("settings.advanced")}>
        <div className="mt-1 grid grid-cols-2 gap-3">
          <Field
            dir="ltr"
            label={t("times.cron")}
            value={times.cron}
            onChange={(cron) => onChange({ ...times, cron })}
          />
          <Select
            label={t("times.zone")}
            value={times.zone}
            options={zones.map((value) => ({ value, label: value || t("times.ownZone") }))}
            onChange={(zone) => onChange({ ...times, zone })}
          />
        </div>
      </Disclosure>
    </div>
  );
}

function DayAndTime({ recurrence, onChange }: { recurrence: Recurrence; onChange(change: Partial<Recurrence>): void }) {
  const { frequency, weekday, day, hour, minute } = recurrence;
  const clock = 60 * hour + minute;
  const clocks = [...new Set([...upTo(96).map((quarter) => 15 * quarter), clock])].sort((a, b) => a - b);
  return (
    <>
      {frequency === "week" && (
        <Select
          label={t("times.on")}
          value={weekday}
          options={[..."1234560"].map((value) => ({ value, label: formatWeekday(value) }))}
          onChange={(picked) => onChange({ weekday: picked })}
        />
      )}
      {frequency === "month" && (
        <Select
          label={t("times.on")}
          value={day}
          options={[...new Set([...upTo(28).map((n) => `${n + 1}`), day, "L"])].map((value) => ({
            value,
            label: value === "L" ? t("times.last") : value,
          }))}
          onChange={(picked) => onChange({ day: picked })}
        />
      )}
      {frequency !== "hour" && (
        <Select
          label={t("times.at")}
          value={`${clock}`}
          options={clocks.map((value) => ({ value: `${value}`, label: formatClock(0, value) }))}
          onChange={(picked) => onChange({ hour: Math.floor(Number(picked) / 60), minute: Number(picked) % 60 })}
        />
      )}
    </>
  );
}
