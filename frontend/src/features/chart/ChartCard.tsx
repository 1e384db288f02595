import { Download } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, type Chart } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Panel } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";
import { toastSaved } from "../files/saved";

export function ChartCard({ chart }: { chart: Chart }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { theme } = usePrefs();
  // The chart is drawn again when the theme changes, since its colours come from the theme.
  useEffect(() => {
    let current = true;
    let erase: (() => void) | undefined;
    async function loadAndDraw() {
      const { draw } = await import("./draw");
      if (current && canvas.current) erase = draw(canvas.current, chart);
    }
    toastOnError(loadAndDraw());
    return () => {
      current = false;
      erase?.();
    };
  }, [chart, theme]);
  async function save() {
    const base64 = canvas.current?.toDataURL().split(",")[1] ?? "";
    toastSaved(await api.files.savePicture(chart.title, base64));
  }
  return (
    <Panel role="figure" aria-label={chart.title} className="my-1">
      <div role="img" aria-label={t("chart.label", { title: chart.title })} className="relative h-72">
        <canvas ref={canvas} />
      </div>
      <div className="relative px-4 py-1">
        <Disclosure summary={t("chart.table")}>
          <ChartTable chart={chart} />
        </Disclosure>
        <Button
          small
          variant="quiet"
          icon={Download}
          className="absolute inset-e-2 top-1"
          onClick={() => toastOnError(save())}
        >
          {t("chart.save")}
        </Button>
      </div>
    </Panel>
  );
}

function ChartTable({ chart: { axis, labels, series } }: { chart: Chart }) {
  const rows = labels.map((label, i) => ({
    key: i,
    label,
    cells: series.map(({ values }, key) => ({ key, value: values[i] })),
  }));
  return (
    <table className="my-2 w-full text-sm tabular-nums">
      <thead className="text-muted">
        <tr className="*:py-1 *:font-normal">
          <th className="text-start">{axis}</th>
          {series.map(({ name }) => (
            <th key={name} className="text-end">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, label, cells }) => (
          <tr key={key} className="border-t *:py-1">
            <th scope="row" className="text-start font-normal wrap-anywhere">
              {label}
            </th>
            {cells.map((cell) => (
              <td key={cell.key} className="text-end">
                <bdi>{cell.value}</bdi>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
