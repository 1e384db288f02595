import { CircleCheck, CircleMinus, Info, type LucideIcon } from "lucide-react";
import type { DoctorFinding } from "../../bridge";
import { formatPhrase, formatTime, t } from "../../locales";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/ProblemNote";
import { ProgressBar } from "../../ui/ProgressBar";
import { Spinner } from "../../ui/Spinner";
import { toastOnError } from "../../ui/Toasts";
import { RemedyButton } from "../problem/RemedyButton";
import { ReportButton } from "./ReportButton";
import type { Check } from "./useCheckup";

const hasFailed = (finding: DoctorFinding) => finding.status === "failed";

/** A check as it runs, and then its result with the failures first. */
export function CheckupDialog({ check, onClose }: { check: Check; onClose(): void }) {
  const { running, latest } = check;
  const findings = (running ?? latest)?.findings ?? [];
  const failures = findings.filter(hasFailed);
  const again = (
    <Button small disabled={Boolean(running)} onClick={() => toastOnError(check.start())}>
      {t("checkup.again")}
    </Button>
  );
  const verdict = failures.length > 0 ? t("checkup.bad") : t("checkup.good");
  return (
    <Dialog title={t("checkup.start")} onClose={onClose}>
      <div className="flex flex-col gap-3">
        {running && (
          <div className="flex items-center gap-3">
            <Spinner />
            <ProgressBar label={formatPhrase(running.doing)} done={running.done} total={running.total} />
            <Button small onClick={check.stop}>
              {t("composer.stop")}
            </Button>
          </div>
        )}
        <div role="status" className="empty:hidden">
          {latest && (
            <>
              <p className="text-ui font-medium">{latest.stopped ? t("doctor.stopped") : verdict}</p>
              <p className="text-sm text-muted">{formatTime(latest.time)}</p>
            </>
          )}
        </div>
        {failures.map((finding) => (
          <ProblemNote key={finding.check} problem={finding}>
            {finding.remedy && <RemedyButton remedy={finding.remedy} />}
            {again}
            {!finding.remedy && <ReportButton />}
          </ProblemNote>
        ))}
        <ul className="flex flex-col gap-2 empty:hidden">
          {findings.map((finding) => !hasFailed(finding) && <FindingRow key={finding.check} finding={finding} />)}
        </ul>
        {latest && (
          <Actions>
            <ReportButton />
            {again}
          </Actions>
        )}
      </div>
    </Dialog>
  );
}

const statusIcons: Partial<Record<DoctorFinding["status"], LucideIcon>> = { works: CircleCheck, note: Info };

function FindingRow({ finding: { status, phrase, remedy } }: { finding: DoctorFinding }) {
  const works = status === "works";
  const Icon = statusIcons[status] ?? CircleMinus;
  return (
    <li className="flex gap-3 text-ui">
      <Icon aria-hidden size={16} className={works ? "mt-0.5 shrink-0 text-accent" : "mt-0.5 shrink-0 text-muted"} />
      <div className="flex min-w-0 flex-col items-start gap-2 wrap-anywhere">
        {formatPhrase(phrase)}
        {remedy && <RemedyButton remedy={remedy} />}
      </div>
    </li>
  );
}
