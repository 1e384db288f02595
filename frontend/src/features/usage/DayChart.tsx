import type { Sum } from "../../bridge";
import { t } from "../../locales";
import { formatDollars, formatTokens } from "../../locales/money";
import { dateOf, type Series } from "./series";

/** A bar for each day, stacked by model. It shows tokens if nothing has a price. */
export function DayChart({ month, series, inDollars }: { month: string; series: Series[]; inDollars: boolean }) {
  function size(sum?: Sum): number {
    if (!sum) return 0;
    return inDollars ? sum.dollars : sum.usage.input + sum.usage.output;
  }
  const formatAmount = (amount: number) =>
    inDollars ? formatDollars(amount) : t("usage.tokens", { amount: formatTokens(amount) });
  const daysInMonth = dateOf(month, 0, 1).getDate();
  const bars = Array.from({ length: daysInMonth }, (_, i) => {
    const parts = series.map((one) => ({ ...one, amount: size(one.days.find(({ day }) => day === i + 1)?.sum) }));
    return { day: i + 1, parts, amount: parts.reduce((all, { amount }) => all + amount, 0) };
  });
  const highest = Math.max(...bars.map(({ amount }) => amount));
  return (
    <div role="img" aria-label={t("usage.chart", { most: formatAmount(highest) })} className="p-4 text-xs text-muted">
      <p className="border-b border-dashed pb-0.5 tabular-nums">{formatAmount(highest)}</p>
      <div className="flex gap-1">
        {bars.map(({ day, parts, amount }) => (
          <div key={day} title={formatAmount(amount)} className="min-w-0 flex-1">
            <div className="flex h-28 flex-col-reverse border-b">
              {parts.map((part) => (
                <div
                  key={part.key}
                  className={part.colour}
                  style={{ height: `${(100 * part.amount) / (highest || 1)}%` }}
                />
              ))}
            </div>
            <p className="flex h-5 items-end justify-center">{(day === 1 || day % 5 === 0) && day}</p>
          </div>
        ))}
      </div>
    </div>
  );
}
