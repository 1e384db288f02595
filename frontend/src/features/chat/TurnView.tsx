import { BookmarkPlus, RotateCcw } from "lucide-react";
import { memo } from "react";
import { api, type Entry, type Summary, type Verb } from "../../bridge";
import { t } from "../../locales";
import { showRecipeDialog } from "../../state/recipes";
import { Button, IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Raw } from "../../ui/Disclosure";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { AppCard } from "../apps/AppCard";
import { SmallAppCard } from "../apps/SmallApps";
import { ChangesCard } from "../changes/ChangesCard";
import { RewindButton } from "../changes/RewindButton";
import { ChartCard } from "../chart/ChartCard";
import { directives } from "../composer/DirectivePicker";
import { FileChips } from "../files/FileChips";
import { Markdown } from "../markdown/Markdown";
import { RemedyButton } from "../problem/RemedyButton";
import { BranchButton } from "./BranchButton";
import { Checklist } from "./Checklist";
import { Draft } from "./Draft";
import { Ending } from "./Ending";
import { Remembered, Sources } from "./Findings";
import { StepRow } from "./StepRow";
import { SubTasks } from "./SubTasks";
import { readTurn, type Turn, wholeAnswer } from "./turns";
import { Bubble, ChangeLine, SteerView, Work } from "./Work";

// Each app is a page of its own, so only a turn's last few apps open by themselves.
const autoOpenedApps = 3;

interface Props {
  entries: Entry[];
  chat: Summary;
  latest: boolean;
  rewound?: boolean;
}

/** Returns the name of the call that continues a turn which has ended early. */
function resumeCallFor(entries: Entry[], turn: Turn) {
  if (entries[0]?.resume?.compact) return "compact";
  // An answer beside a failure is one whose retry failed, so trying again means another retry.
  return turn.answer && turn.end?.problem ? "retry" : "resume";
}

function TurnContent({ entries, chat, latest, rewound }: Props) {
  const turn = readTurn(entries);
  const awaitsModel =
    !turn.end && turn.answer === undefined && turn.work.every((item) => item.kind !== "step" || item.result);
  const apps = turn.work.flatMap((item) =>
    item.kind === "step" && item.result?.app ? [{ call: item.call, app: item.result.app }] : [],
  );
  const steps = turn.work.filter((item) => item.kind === "step");
  const doneWith = (verb: Verb) =>
    steps.filter(({ call, result }) => call.action.verb === verb && result?.outcome === "done");
  const output = doneWith("answer").at(-1);
  // If a turn saved an app several times, only the last save gets a card.
  const savedApps = new Map(doneWith("saveApp").map(({ call }) => [call.action.object, call.id]));
  // A sub-task can only be read.
  const isEditable = !chat.parent;
  const directive = directives.find((known) => known === turn.directive);
  const typed = `${directive ? `/${directive} ` : ""}${turn.prompt}`;
  const resume = () => toastOnError(api.chats[resumeCallFor(entries, turn)](chat.id));
  return (
    <article data-seq={entries[0]?.seq} className="flex flex-col gap-2">
      {turn.prompt && <h2 className="sr-only">{t("chat.yourMessage")}</h2>}
      {turn.prompt && (
        <div className="group mb-2 flex items-center justify-end gap-1">
          {!rewound && isEditable && chat.state !== "working" && (
            <>
              <BranchButton chatId={chat.id} seq={entries[0]?.seq ?? 0} prompt={typed} />
              <RewindButton chatId={chat.id} seq={entries[0]?.seq ?? 0} prompt={typed} />
            </>
          )}
          <Bubble text={turn.prompt} />
        </div>
      )}
      <FileChips files={turn.files} className="-mt-2 mb-1 justify-end" />
      {directive && <p className="-mt-3 mb-1 text-end text-xs text-muted">{t(`command.${directive}`)}</p>}
      {turn.notices.map(({ key, problem }) => (
        <ProblemNote key={key} problem={problem}>
          {problem.remedy && <RemedyButton remedy={problem.remedy} chat={chat} />}
        </ProblemNote>
      ))}
      <Work turn={turn} chatId={chat.id} folded={!latest || turn.end?.reason === "done"} />
      <SubTasks chatId={chat.id} steps={steps} />
      {[...savedApps].map(([name, id]) => (
        <SmallAppCard key={id} name={name} autoOpen={latest} />
      ))}
      {turn.checklist && <Checklist items={turn.checklist} />}
      {apps.map(({ call, app }, i) => (
        <AppCard
          key={call.id}
          chatId={chat.id}
          call={call}
          app={app}
          autoOpen={latest && i >= apps.length - autoOpenedApps}
        />
      ))}
      {latest && awaitsModel && chat.state === "working" && <Draft />}
      {steps.map(({ call, result }) => result?.chart && <ChartCard key={call.id} chart={result.chart} />)}
      {turn.answer && <h2 className="sr-only">{t("chat.reply")}</h2>}
      {turn.answer && <Markdown text={turn.answer} />}
      {output && <Raw>{JSON.stringify(output.call.arguments, null, 2)}</Raw>}
      {turn.end && <Sources steps={steps} />}
      {turn.end && <Remembered steps={steps} />}
      {turn.undelivered.map(({ key, text, files }) => (
        <div key={key} className="flex flex-col items-end gap-1">
          <SteerView text={text} files={files} />
          {latest && <p className="text-xs text-muted">{t("chat.unheard")}</p>}
        </div>
      ))}
      {turn.changes.map((changes) => (
        <ChangesCard key={changes.set} chat={chat} {...changes} />
      ))}
      {turn.end && <Ending end={turn.end} chat={chat} latest={latest && isEditable} onResume={resume} />}
      {turn.end && turn.answer && (
        <div className="-ms-2 flex">
          <CopyButton text={wholeAnswer(turn)} label={t("chat.copyReply")} />
          {latest && isEditable && turn.end.reason === "done" && (
            <>
              <IconButton
                label={t("chat.retry")}
                icon={RotateCcw}
                onClick={() => toastOnError(api.chats.retry(chat.id))}
              />
              {steps.length > 0 && !chat.recipe && (
                <Button
                  small
                  variant="quiet"
                  icon={BookmarkPlus}
                  onClick={() =>
                    showRecipeDialog({
                      kind: "draft",
                      chatId: chat.id,
                      setup: { folder: chat.folder, model: chat.model, mode: chat.mode },
                    })
                  }
                >
                  {t("recipes.saveChat")}
                </Button>
              )}
            </>
          )}
        </div>
      )}
      {turn.appSteps.map((step) => (
        <StepRow key={step.call.id} step={step} chatId={chat.id} byApp />
      ))}
      {turn.later.map(({ key, change }) => (
        <ChangeLine key={key} change={change} />
      ))}
    </article>
  );
}

/** History only grows, so a turn with the same last entry is the same turn. */
export const TurnView = memo(
  TurnContent,
  (before, now) =>
    before.entries.at(-1) === now.entries.at(-1) && before.chat === now.chat && before.latest === now.latest,
);
