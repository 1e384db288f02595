import { Progress } from "@base-ui/react/progress";

/** How far something is. A `total` of 0 means that it is not yet known. */
export function ProgressBar({ label, done, total }: { label: string; done: number; total: number }) {
  return (
    <Progress.Root value={total > 0 ? (100 * done) / total : null} className="flex min-w-0 flex-1 flex-col gap-1.5">
      <div className="flex justify-between text-sm text-muted tabular-nums">
        <Progress.Label>{label}</Progress.Label>
        <Progress.Value />
      </div>
      <Progress.Track className="h-1.5 overflow-hidden rounded-full bg-wash">
        <Progress.Indicator className="bg-accent data-indeterminate:hidden motion-safe:transition-[width]" />
      </Progress.Track>
    </Progress.Root>
  );
}
