import { Ban, Check, CircleDashed, CircleHelp, CircleStop, Hand, type LucideIcon, X } from "lucide-react";
import type { Outcome } from "../bridge";

export type Phase = Outcome | "queued" | "waiting";

export const phaseMarks: Record<Phase, [LucideIcon, string]> = {
  done: [Check, "text-accent"],
  failed: [X, "text-danger"],
  declined: [Ban, ""],
  stopped: [CircleStop, ""],
  interrupted: [CircleHelp, "text-caution"],
  notRun: [CircleDashed, ""],
  queued: [CircleDashed, ""],
  waiting: [Hand, "text-caution"],
};

export function OutcomeMark({ phase }: { phase: Phase }) {
  const [Mark, colour] = phaseMarks[phase];
  return <Mark aria-hidden size={16} className={`shrink-0 ${colour}`} />;
}
