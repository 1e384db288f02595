import { useEffect, useRef, useState } from "react";
import { api, type FoundService, openLink, type Service } from "../../bridge";
import { t } from "../../locales";
import { loadPrefs, usePrefs } from "../../state/prefs";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Link } from "../../ui/Link";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { NetworkForm } from "./NetworkForm";
import { SetupProgressPanel } from "./SetupProgressPanel";

/** The service that runs on the user's ChatGPT plan, connected or not. */
export function usePlan(): Service | undefined {
  return usePrefs().services.find(({ plan }) => plan);
}

/** Opens the page where the user sees and sets the plan's limits. */
export function manageUsage(plan?: Service): void {
  toastOnError(openLink(plan?.usageUrl ?? ""));
}

/** Says, in a few words, that a provider runs on the plan, if it does. */
export function PlanLabel({ provider, className }: { provider: string; className: string }) {
  const plan = usePlan();
  if (plan?.id !== provider) return null;
  return (
    <span className={`flex gap-x-1.5 ${className}`}>
      {t("plan.using")}
      <Link href={plan.usageUrl}>{t("remedy.plan")}</Link>
    </span>
  );
}

/** Says how the plan's use is paid for. */
export function PlanNote() {
  return (
    <p className="text-ui text-muted">
      {t("plan.note")} <Link href={usePlan()?.usageUrl}>{t("remedy.plan")}</Link>
    </p>
  );
}

interface Props {
  /** Set if the user has just asked to sign in. */
  autoStart?: boolean;
  backLabel: string;
  onBack(): void;
  onConnected(found: FoundService): void;
}

/** Signs in to ChatGPT through the browser, and says why if that has not worked. */
export function PlanSignIn({ autoStart, backLabel, onBack, onConnected }: Props) {
  const plan = usePlan();
  const [another, setAnother] = useState(false);
  const { run, busy, problem } = useAction();
  function signIn(asAnother: boolean) {
    setAnother(asAnother);
    void run(async () => {
      const found = await api.models.signInToPlan(asAnother);
      // A change of account changes no setting, so nothing else would load it.
      await loadPrefs();
      onConnected(found);
    });
  }
  const due = useRef(autoStart);
  useEffect(() => {
    if (!due.current) return;
    due.current = false;
    signIn(false);
  });

  if (busy) return <SetupProgressPanel />;
  return (
    <div className="flex flex-col gap-4">
      {!problem && (
        <p className="text-ui wrap-anywhere">
          {plan?.account ? t("plan.account", { email: plan.account }) : t("plan.about")}
        </p>
      )}
      {problem && <ProblemNote problem={problem} />}
      {problem?.remedy === "network" && <NetworkForm onSaved={() => signIn(another)} />}
      <Actions>
        <Button onClick={onBack}>{backLabel}</Button>
        <Button onClick={() => signIn(true)}>{t("plan.another")}</Button>
        <Button variant="primary" onClick={() => signIn(another)}>
          {t(problem ? "tryAgain" : "remedy.signIn")}
        </Button>
      </Actions>
    </div>
  );
}
