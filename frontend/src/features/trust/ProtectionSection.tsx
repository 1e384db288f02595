import { useState } from "react";
import { api } from "../../bridge";
import { formatBytes, t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { LongList } from "../../ui/LongList";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";

/** What holds in every mode: the sandbox, and what is kept of the user's files for undoing and searching. */
export function ProtectionSection() {
  const [cleared, setCleared] = useState(0);
  const [onlyCopies, setOnlyCopies] = useState<string[]>();
  const { run, busy, problem } = useAction();
  const { value: sandbox } = useLoaded(api.trust.confinement);
  const { value: kept } = useLoaded(api.changes.storage, cleared);
  const { value: indexBytes = 0 } = useLoaded(api.files.indexBytes, cleared);
  const clearIndex = () => run(() => api.files.clearIndex().then(() => setCleared(cleared + 1)));
  const strength = sandbox?.kind === "none" || sandbox?.kind === "landlock" ? sandbox.kind : "full";
  const why = sandbox?.why && (
    <Disclosure summary={t("details")}>
      <Raw>{sandbox.why}</Raw>
    </Disclosure>
  );
  return (
    <Section title={t("protection.title")} about={t("protection.about")}>
      <Panel>
        {sandbox && (
          <Row
            title={t(`sandbox.${strength}`)}
            about={
              <>
                {t(`sandbox.${strength}.about`)}
                {why}
              </>
            }
          />
        )}
        {kept && (
          <Row title={t("undo.used", { size: formatBytes(kept.bytes) })} about={t("undo.usedAbout")}>
            <Button small busy={busy} onClick={() => run(() => api.changes.onlyCopies().then(setOnlyCopies))}>
              {t("undo.clear")}
            </Button>
          </Row>
        )}
        {kept && kept.waiting > 0 && (
          <Row title={t("undo.waiting", { number: kept.waiting })} about={t("undo.waitingAbout")}>
            <Button small onClick={() => run(api.changes.showWaiting)}>
              {t("undo.showWaiting")}
            </Button>
          </Row>
        )}
        {indexBytes > 0 && (
          <Row title={t("fileIndex.used", { size: formatBytes(indexBytes) })} about={t("fileIndex.about")}>
            <Button small busy={busy} onClick={clearIndex}>
              {t("fileIndex.clear")}
            </Button>
          </Row>
        )}
      </Panel>
      {problem && <ProblemNote problem={problem} />}
      {onlyCopies && (
        <ConfirmDialog
          title={t("undo.clearTitle")}
          text={t("undo.clearAbout")}
          verb={t("undo.clearVerb")}
          onConfirm={() => api.changes.clear().then(() => setCleared(cleared + 1))}
          onClose={() => setOnlyCopies(undefined)}
        >
          {onlyCopies.length > 0 && <OnlyCopies paths={onlyCopies} />}
        </ConfirmDialog>
      )}
    </Section>
  );
}

function OnlyCopies({ paths }: { paths: string[] }) {
  const heading = t("undo.onlyCopies", { files: t("files.count", { count: paths.length }) });
  return (
    <section aria-label={heading} className="text-ui">
      <h3 className="font-medium">{heading}</h3>
      <LongList items={paths} first={8}>
        {(path) => (
          <p key={path} dir="ltr" className="text-muted wrap-anywhere">
            {path}
          </p>
        )}
      </LongList>
    </section>
  );
}
