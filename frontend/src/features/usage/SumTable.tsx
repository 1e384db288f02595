import type { Sum } from "../../bridge";
import { t } from "../../locales";
import { formatCost, formatTokens } from "../../locales/money";
import { usePlan } from "../connect/Plan";

interface Props {
  heading: string;
  rows: { key: string; name: string; provider?: string; colour?: string; sum: Sum }[];
}

const columns = ["requests", "read", "cached", "written", "cost"] as const;

export function SumTable({ heading, rows }: Props) {
  const plan = usePlan();
  return (
    <table className="w-full text-end text-sm tabular-nums [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-2 [&_tr>:first-child]:ps-4 [&_tr>:last-child]:pe-4">
      <thead className="whitespace-nowrap text-muted *:*:font-normal">
        <tr>
          <th className="text-start">{heading}</th>
          {columns.map((column) => (
            <th key={column} className="text-end">
              {t(`usage.${column}`)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, provider, colour, sum }) => (
          <tr key={key} className="border-t">
            <th scope="row" className="w-full text-start font-medium wrap-anywhere">
              {colour && <span className={`me-2 inline-block size-2.5 rounded-xs ${colour}`} />}
              {name}
            </th>
            <td>{sum.requests}</td>
            <td>{formatTokens(sum.usage.input)}</td>
            <td>{formatTokens(sum.usage.cached ?? 0)}</td>
            <td>{formatTokens(sum.usage.output)}</td>
            {plan && plan.id === provider && sum.dollars === 0 ? (
              <td className="whitespace-nowrap">{t("plan.included")}</td>
            ) : (
              <td>{formatCost(sum)}</td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
