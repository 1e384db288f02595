import { ShieldAlert } from "lucide-react";
import { Fragment } from "react";
import type { Destination, Effect, Preview, Threat } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { Diff } from "../../ui/Diff";
import { EffectLine } from "../../ui/EffectLine";
import { fromFolder } from "../files/paths";
import { EffectFiles } from "./EffectFiles";
import { MailView } from "./MailView";
import { MoveList } from "./MoveList";

const shownWarnings = 3;

/** Sums up what approving several calls covers. It stands above the part that scrolls, so no warning is out of sight. */
export function Overview({ previews }: { previews: Preview[] }) {
  const onFiles = previews.every(({ place, command }) => place && !command);
  const graveEffects = previews.flatMap(({ action: { object }, effects = [], threats = [] }) =>
    [...threats, ...effects.filter((effect) => effect.grave)].map(({ phrase, moves }: Effect) => {
      const text = onFiles ? t("approval.warning", { object, effect: formatPhrase(phrase) }) : formatPhrase(phrase);
      return { text, key: text + (moves?.[0]?.from ?? "") };
    }),
  );
  // Two commands that each delete 40 files are two warnings, though they read alike.
  const warnings = [...new Map(graveEffects.map((warning) => [warning.key, warning])).values()];
  return (
    <div className="mb-3 flex shrink-0 flex-col gap-1 border-b px-5 pb-3 text-ui empty:hidden">
      {onFiles && <p className="truncate">{[...new Set(previews.map(({ action }) => action.object))].join(", ")}</p>}
      {warnings.slice(0, shownWarnings).map(({ text, key }) => (
        <EffectLine key={key} text={text} grave brief />
      ))}
      {warnings.length > shownWarnings && (
        <EffectLine text={t("approval.moreWarnings", { count: warnings.length - shownWarnings })} grave />
      )}
    </div>
  );
}

/** What one call would do: its effects in words first, and then all of it, wrapped. */
export function PreviewView({ preview, folder, position }: { preview: Preview; folder: string; position?: string }) {
  const { effects = [], threats = [], destinations = [], command, diff, moves, letter, fields = [] } = preview;
  const place = preview.place && fromFolder(preview.place, folder);
  const heading = [position, command ? t("approval.inFolder", { place }) : place].filter(Boolean).join(" · ");
  return (
    <div className="flex flex-col gap-2 text-ui">
      {heading && <p className="text-sm text-muted wrap-anywhere">{heading}</p>}
      {threats.map((threat) => (
        <ThreatNote key={formatPhrase(threat.phrase)} threat={threat} />
      ))}
      {effects
        .filter(({ phrase }) => phrase.key !== "effect.network" || destinations.length === 0)
        .map(({ phrase, grave, moves: files }) => (
          <Fragment key={phrase.key}>
            <EffectLine text={formatPhrase(phrase)} grave={grave} />
            {files && <EffectFiles moves={files} folder={folder} />}
          </Fragment>
        ))}
      {destinations.map((destination) => (
        <EffectLine
          key={`${destination.name} ${destination.sends}`}
          text={destinationText(destination)}
          grave={destination.sends}
        />
      ))}
      {letter && <MailView letter={letter} />}
      {moves && <MoveList moves={moves} folder={folder} />}
      {command && <pre className="verbatim rounded-lg bg-wash px-3 py-2">{command}</pre>}
      {diff && <Diff diff={diff} />}
      {fields.length > 0 && (
        <dl className="divide-y rounded-lg border">
          {fields.map(({ label, value }) => (
            <div key={label + value} className="flex gap-4 px-3 py-2">
              {label && <dt className="w-28 shrink-0 text-muted wrap-anywhere">{label}</dt>}
              <dd className="min-w-0 whitespace-break-spaces wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}

function destinationText({ name, sends, what }: Destination): string {
  const place = name || t("destination.unknown");
  if (!sends) return t("destination.fetches", { place });
  return what?.length
    ? t("destination.sendsWhat", { place, what: what.join(", ") })
    : t("destination.sends", { place });
}

function ThreatNote({ threat: { phrase, risk, confidence } }: { threat: Threat }) {
  const facts = [t(`risk.${risk}`), confidence > 0 && t("risk.confidence", { percent: Math.round(100 * confidence) })];
  return (
    <p className="flex gap-2 rounded-lg border border-danger/25 bg-danger/5 px-3 py-2">
      <ShieldAlert aria-hidden size={16} className="mt-0.5 shrink-0 text-danger" />
      <span className="min-w-0 wrap-anywhere">
        <span className="block font-medium text-danger">{formatPhrase(phrase)}</span>
        <span className="text-sm text-muted">{facts.filter(Boolean).join(" · ")}</span>
      </span>
    </p>
  );
}
