import { Bookmark, Globe } from "lucide-react";
import { isLink, type Source } from "../../bridge";
import { formatAction, t } from "../../locales";
import { navigate } from "../../state/navigation";
import { Button } from "../../ui/Button";
import { Link } from "../../ui/Link";
import { LongList } from "../../ui/LongList";
import type { Step } from "./turns";

/** The pages that a turn has read, and then those that it only found. */
export function Sources({ steps }: { steps: Step[] }) {
  const readFirst = steps.toSorted(
    (a, b) => Number(a.call.tool === "search_web") - Number(b.call.tool === "search_web"),
  );
  const sources = new Map<string, Source>();
  for (const source of readFirst.flatMap(({ result }) => result?.sources ?? [])) {
    if (isLink(source.url) && URL.canParse(source.url) && !sources.has(source.url)) sources.set(source.url, source);
  }
  if (sources.size === 0) return null;
  return (
    <ul aria-label={t("chat.sources")} className="flex flex-col gap-1 text-sm">
      <LongList items={[...sources.values()]} first={5}>
        {({ title, url }) => (
          <li key={url} className="flex items-center gap-2">
            <Globe aria-hidden size={14} className="shrink-0 text-muted" />
            <span dir="auto" className="truncate">
              <Link href={url}>{title || url}</Link>
            </span>
            <span className="shrink-0 text-muted">{new URL(url).host}</span>
          </li>
        )}
      </LongList>
    </ul>
  );
}

/** Lists what a turn saved to memory. Unlike other steps, these never fold away. */
export function Remembered({ steps }: { steps: Step[] }) {
  return steps
    .filter(({ call, result }) => call.action.verb === "remember" && result?.outcome === "done")
    .map(({ call }) => (
      <p key={call.id} className="flex items-center gap-2 text-ui text-muted">
        <Bookmark aria-hidden size={16} className="shrink-0 text-accent" />
        <span className="min-w-0 wrap-anywhere">{formatAction(call.action, "done")}</span>
        <Button small variant="quiet" onClick={() => navigate({ name: "settings", section: "memory" })}>
          {t("memory.see")}
        </Button>
      </p>
    ));
}
