import { Play } from "lucide-react";
import type { End, Summary } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { ProblemNote } from "../../ui/ProblemNote";
import { RemedyButton } from "../problem/RemedyButton";

interface Props {
  end: End;
  chat: Summary;
  latest: boolean;
  onResume(): void;
}

/** Says why a task ended early. On the latest task, it also offers a way to resume. */
export function Ending({ end: { reason, problem }, chat, latest, onResume }: Props) {
  const { month } = usePrefs().limits;
  const stillAtLimit =
    problem?.phrase.key.startsWith("problem.monthLimit") && problem.phrase.values?.limit === `$${month.toFixed(2)}`;
  if (problem && reason !== "spendLimit") {
    return (
      <ProblemNote problem={problem}>
        {latest && problem.remedy && <RemedyButton remedy={problem.remedy} chat={chat} />}
        {latest && (
          <Button small onClick={onResume}>
            {t("tryAgain")}
          </Button>
        )}
      </ProblemNote>
    );
  }
  if (reason === "done" || reason === "failed") return null;
  return (
    <div className="flex min-h-8 flex-wrap items-center gap-x-3 gap-y-2 text-ui text-muted">
      {problem ? formatPhrase(problem.phrase) : t(`end.${reason}`)}
      {latest && !stillAtLimit && (
        <Button small icon={Play} className="text-ink" onClick={onResume}>
          {t("chat.goOn")}
        </Button>
      )}
      {latest && problem?.remedy && (
        <span className="text-ink">
          <RemedyButton remedy={problem.remedy} chat={chat} />
        </span>
      )}
    </div>
  );
}
