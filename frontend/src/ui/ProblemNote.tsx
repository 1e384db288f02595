import { CircleAlert, Info } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../bridge";
import { formatPhrase, t } from "../locales";
import { Disclosure, Raw } from "./Disclosure";

/** An error as a sentence, with its buttons as children and its cause under "Details", unless that is `open`. */
export function ProblemNote({ problem, open, children }: { problem: Problem; open?: boolean; children?: ReactNode }) {
  if (problem.calm) {
    return (
      <p role="status" className="flex items-center gap-2 text-ui text-muted">
        <Info aria-hidden size={16} className="shrink-0" />
        <span className="min-w-0 wrap-anywhere">{formatPhrase(problem.phrase)}</span>
        {problem.remedy && children}
      </p>
    );
  }
  return (
    <div role="alert" className="flex gap-3 rounded-xl border border-danger/25 bg-danger/5 px-4 py-3 text-ui">
      <CircleAlert aria-hidden size={16} className="mt-0.5 shrink-0 text-danger" />
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere">{formatPhrase(problem.phrase)}</p>
        <div className="mt-2 flex flex-wrap gap-2 empty:hidden">{children}</div>
        {problem.detail && open && <p className="mt-1 text-sm whitespace-pre-wrap wrap-anywhere">{problem.detail}</p>}
        {problem.detail && !open && (
          <div className="-mb-1">
            <Disclosure summary={t("details")}>
              <Raw>{problem.detail}</Raw>
            </Disclosure>
          </div>
        )}
      </div>
    </div>
  );
}
