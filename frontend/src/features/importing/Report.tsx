import type { ImportItem, ImportKind, ImportReport } from "../../bridge/index";
import { formatPhrase, t } from "../../locales/index";
import { Disclosure } from "../../ui/Disclosure";
import { Panel } from "../../ui/Panel";

const kinds: Exclude<ImportKind, "other">[] = [
  "chat",
  "provider",
  "secret",
  "extension",
  "permission",
  "recipe",
  "schedule",
  "memory",
  "hint",
];

export const isNew = ({ known, skipped }: ImportItem) => !known && !skipped;

function noteOn(kind: ImportKind): string | undefined {
  if (kind === "extension" || kind === "permission" || kind === "recipe" || kind === "schedule") {
    return t(`moving.${kind}Note`);
  }
}

/** A line for each kind of thing, which opens to their names. A `quiet` one does not say that nothing is new. */
export function Report({ report: { items, unknown }, quiet }: { report: ImportReport; quiet?: boolean }) {
  const known = items.filter((item) => item.known);
  const skipped = items.filter((item) => item.skipped);
  return (
    <>
      {!quiet && !items.some(isNew) && <p className="text-ui">{t("moving.nothing")}</p>}
      <Panel className="empty:hidden">
        {kinds.map((kind) => {
          const added = items.filter((item) => item.kind === kind && isNew(item));
          return (
            <Group key={kind} title={`${t(`moving.${kind}`)}: ${added.length}`} note={noteOn(kind)} items={added} />
          );
        })}
        <Group title={t("moving.known", { number: known.length })} items={known} />
        <Group title={t("moving.skipped", { number: skipped.length })} items={skipped} />
      </Panel>
      {unknown > 0 && <p className="text-sm text-muted">{t("dialog.unknownRecords", { number: unknown })}</p>}
    </>
  );
}

function Group({ title, note, items }: { title: string; note?: string; items: ImportItem[] }) {
  if (items.length === 0) return null;
  const summary = (
    <span className="py-1">
      <span className="me-2 font-medium text-ink">{title}</span> <span className="text-sm">{note}</span>
    </span>
  );
  return (
    <div className="px-4 py-0.5">
      <Disclosure summary={summary}>
        <ul className="flex flex-col gap-1 pb-2 text-sm wrap-anywhere">
          {items.map(({ name, skipped }, index) => (
            <li key={index}>
              <bdi>{name}</bdi>
              {skipped && (
                <p className="text-muted">
                  {formatPhrase(skipped.phrase)} {skipped.detail}
                </p>
              )}
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}
