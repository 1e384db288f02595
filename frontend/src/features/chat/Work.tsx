import { Brain, FoldVertical, ListChecks, Target } from "lucide-react";
import type { SettingsChange } from "../../bridge";
import { formatDuration, t } from "../../locales";
import { Disclosure } from "../../ui/Disclosure";
import { FileChips } from "../files/FileChips";
import { baseName } from "../files/paths";
import { Markdown } from "../markdown/Markdown";
import { StepRow } from "./StepRow";
import type { Item, Steer, Turn } from "./turns";

/** The steps of a turn: row by row while it runs, and folded to one line once it is done. */
export function Work({ turn, chatId, folded }: { turn: Turn; chatId: string; folded: boolean }) {
  if (turn.work.length === 0) return null;
  const steps = turn.work.filter((item) => item.kind === "step");
  const nudges = turn.work.filter((item) => item.kind === "nudge");
  const folds = folded && (steps.length > 0 || nudges.length > 0) && turn.work.length > 1;
  // The user's own words never fold away.
  const steers = turn.work.filter((item) => folds && item.kind === "steer");
  const rows = (
    <div className="flex flex-col">
      {turn.work
        .filter((item) => !steers.includes(item))
        .map((item) => (
          <WorkItem key={item.key} item={item} chatId={chatId} />
        ))}
    </div>
  );
  if (!folds) return rows;

  const undone = steps.filter((step) => step.result?.outcome !== "done").length;
  const summary = (
    <>
      <ListChecks aria-hidden size={16} className="shrink-0" />
      {t("chat.worked", { count: steps.length || nudges.length, duration: formatDuration(turn.millis) })}
      {undone > 0 && <span className="text-caution">{t("chat.undone", { count: undone })}</span>}
    </>
  );
  return (
    <>
      {steers.map((item) => (
        <WorkItem key={item.key} item={item} chatId={chatId} />
      ))}
      <Disclosure summary={summary}>
        <div className="ms-2 border-s ps-4">{rows}</div>
      </Disclosure>
    </>
  );
}

function WorkItem({ item, chatId }: { item: Item; chatId: string }) {
  switch (item.kind) {
    case "step":
      return <StepRow step={item} chatId={chatId} />;
    case "reasoning":
      return <Reasoning text={item.text} />;
    case "steer":
      return (
        <div className="py-1.5">
          <SteerView text={item.text} files={item.files} />
        </div>
      );
    case "summary":
      return <SummaryLine text={item.text} />;
    case "nudge":
    case "again":
      return (
        <p className="flex items-center gap-2 py-1 text-ui text-muted">
          <Target aria-hidden size={16} className="shrink-0" />
          {t(item.kind === "again" ? "recipes.again" : "aim.nudged")}
        </p>
      );
    case "change":
      return <ChangeLine change={item.change} />;
    case "text":
      return (
        <div className="py-1.5">
          <Markdown text={item.text} />
        </div>
      );
  }
}

export function Bubble({ text }: { text: string }) {
  return (
    <p dir="auto" className="max-w-[85%] rounded-2xl bg-sunken px-4 py-2.5 whitespace-pre-wrap wrap-anywhere">
      {text}
    </p>
  );
}

export function SteerView({ text, files }: Steer) {
  return (
    <div className="flex w-full flex-col items-end gap-2">
      <Bubble text={text} />
      <FileChips files={files} className="justify-end" />
    </div>
  );
}

function SummaryLine({ text }: { text: string }) {
  if (!text) return <p className="py-1 text-center text-sm text-muted">{t("context.cleared")}</p>;
  const summary = (
    <>
      <FoldVertical aria-hidden size={16} className="shrink-0" />
      {t("context.summarised")}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Thoughts text={text} />
    </Disclosure>
  );
}

export function Reasoning({ text }: { text: string }) {
  return (
    <Disclosure
      summary={
        <>
          <Brain aria-hidden size={16} className="shrink-0" />
          {t("chat.reasoning")}
        </>
      }
    >
      <Thoughts text={text} />
    </Disclosure>
  );
}

export function Thoughts({ text }: { text: string }) {
  return (
    <p dir="auto" className="ms-2 mb-2 border-s ps-4 text-ui whitespace-pre-wrap text-muted wrap-anywhere">
      {text.trim()}
    </p>
  );
}

export function ChangeLine({ change: { model, mode, folder } }: { change: SettingsChange }) {
  const parts = [
    model && t("chat.changedModel", { name: model.name }),
    mode && t("chat.changedMode", { name: t(`mode.${mode}`) }),
    folder && t("chat.changedFolder", { name: baseName(folder) }),
  ];
  return <p className="py-1 text-center text-sm text-muted">{parts.filter(Boolean).join(" · ")}</p>;
}
