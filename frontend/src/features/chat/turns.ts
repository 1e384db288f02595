import type { Call, Directive, End, Entry, Problem, Result, Rewind, SettingsChange, Todo, Undo } from "../../bridge";

export interface Step {
  call: Call;
  result?: Result;
}

/** A message that the user sent during a task, with the names of its files. */
export interface Steer {
  text: string;
  files: string[];
}

export type Item = { key: string } & (
  | { kind: "text" | "reasoning" | "summary"; text: string }
  | ({ kind: "steer" } & Steer)
  | ({ kind: "step" } & Step)
  | { kind: "nudge" | "again" }
  | { kind: "change"; change: SettingsChange }
);

/** One message of the user, and all that followed from it. */
export interface Turn {
  prompt?: string;
  /** The names of the files that were attached to the prompt. */
  files: string[];
  directive?: Directive;
  /** What led up to the answer. It folds away once there is one. */
  work: Item[];
  /** The closing words, if the last reply called nothing. */
  answer?: string;
  /** What the user has written meanwhile, and the model has yet to be given. */
  undelivered: ({ key: number } & Steer)[];
  checklist?: Todo[];
  notices: { key: number; problem: Problem }[];
  end?: End;
  /** Switches made after the turn ended. */
  later: { key: number; change: SettingsChange }[];
  /** What apps have done, of the calls that may change something. */
  appSteps: Step[];
  /** What its tasks did to files, and what the user has undone of that. */
  changes: { set: number; count: number; undos: Undo[] }[];
  millis: number;
}

function beginsTurn({ prompt, rewind, resume, compaction }: Entry): boolean {
  const clearsContext = compaction && !compaction.summary && !compaction.again;
  return Boolean(prompt || rewind || resume?.compact || clearsContext);
}

/** Cuts a history before each message or command of the user. */
export function splitTurns(entries: Entry[]): Entry[][] {
  const turns: Entry[][] = [];
  // An app's result or an undo can come after later messages, and goes to the turn that it is about.
  const turnOf = new Map<string | number | undefined, Entry[] | undefined>();
  for (const entry of entries) {
    const { seq, appCall, result, changed, undo } = entry;
    if (turns.length === 0 || beginsTurn(entry)) turns.push([]);
    const current = turns.at(-1);
    turnOf.set(seq, current);
    if (appCall) turnOf.set(appCall.id, current);
    const refersTo = result?.callId ?? (changed ?? undo)?.set;
    const turn = turnOf.get(refersTo) ?? current;
    turn?.push(entry);
  }
  return turns;
}

/** A turn, or the turns that the user has gone back from. */
export type Block = { seq: number } & ({ turn: Entry[] } | { rewind: Rewind; turns: Entry[][] });

export function foldRewound(turns: Entry[][]): Block[] {
  const blocks: Block[] = [];
  for (const turn of turns) {
    const { seq = 0, rewind } = turn[0] ?? {};
    if (rewind) {
      const lastKept = blocks.findLastIndex((block) => block.seq < rewind.to);
      const rewound = blocks.splice(lastKept + 1).flatMap((block) => ("turn" in block ? [block.turn] : block.turns));
      blocks.push({ seq, rewind, turns: rewound });
    } else {
      blocks.push({ seq, turn });
    }
  }
  return blocks;
}

/** Sorts one turn's entries into the parts that are shown. */
export function readTurn(history: Entry[]): Turn {
  const entries = withoutRetracted(history);
  const turn: Turn = {
    prompt: entries[0]?.prompt,
    files: filesOf(entries[0]),
    directive: entries[1]?.aim,
    work: [],
    undelivered: [],
    notices: [],
    later: [],
    appSteps: [],
    changes: [],
    millis: 0,
  };
  const results = new Map(entries.map(({ result }) => [result?.callId, result]));
  const delivered = requestsWith("steer", entries);
  const nudged = requestsWith("nudge", entries);
  // A reply that the task went on from is no longer its answer.
  const closing = entries.findLast(
    ({ seq, reply, resume }) => reply || delivered.has(seq) || nudged.has(seq) || (resume && !resume.retract),
  );
  let began = 0;

  for (const entry of entries) {
    const { seq, reply, change, notice, end, appCall, changed, undo } = entry;
    if (entry.prompt || entry.resume) {
      began = Date.parse(entry.time);
      turn.work.push(...turn.later.splice(0).map((item) => changeItem(item.key, item.change)));
      turn.end = undefined;
    }
    if (end) {
      turn.end = end;
      turn.millis += Math.max(0, Date.parse(entry.time) - began);
    }
    if (entry.steer) turn.undelivered.push({ key: seq, text: entry.steer, files: filesOf(entry) });
    if (delivered.has(seq)) {
      for (const steer of turn.undelivered.splice(0)) turn.work.push({ ...steer, key: `${steer.key}`, kind: "steer" });
    }
    if (nudged.has(seq) && turn.work.at(-1)?.kind !== "again") turn.work.push({ key: `${seq}-nudge`, kind: "nudge" });
    if (entry.check) {
      turn.work.push({ key: `${seq}`, kind: "step", call: entry.check, result: results.get(entry.check.id) });
    }
    if (entry.compaction?.again) turn.work.push({ key: `${seq}`, kind: "again" });
    else if (entry.compaction) turn.work.push({ key: `${seq}`, kind: "summary", text: entry.compaction.summary ?? "" });
    turn.checklist = entry.result?.checklist ?? turn.checklist;
    if (appCall) turn.appSteps.push({ call: appCall, result: results.get(appCall.id) });
    if (changed) turn.changes.push({ ...changed, undos: [] });
    if (undo) turn.changes.find(({ set }) => set === undo.set)?.undos.push(undo);
    if (notice) turn.notices.push({ key: seq, problem: notice });
    if (change && turn.end) turn.later.push({ key: seq, change });
    else if (change) turn.work.push(changeItem(seq, change));
    if (!reply) continue;

    const { reasoning = "", text = "", calls = [] } = reply;
    if (reasoning.trim()) turn.work.push({ key: `${seq}-reasoning`, kind: "reasoning", text: reasoning });
    if (entry === closing && calls.length === 0) {
      turn.answer = text;
    } else if (text.trim()) {
      turn.work.push({ key: `${seq}-text`, kind: "text", text });
    }
    for (const call of calls) turn.work.push({ key: call.id, kind: "step", call, result: results.get(call.id) });
  }
  return turn;
}

/** Returns the seqs of the model requests that carried what the user had written meanwhile, or Gander's nudge to go on. */
function requestsWith(kind: "steer" | "nudge", entries: Entry[]): Set<number> {
  const relevant = entries.filter((entry) => entry[kind] || entry.context);
  return new Set(relevant.filter(({ context }, i) => context && relevant[i - 1]?.[kind]).map(({ seq }) => seq));
}

/** Whether a plan waits for the user. */
export function isPlanning(blocks: Block[]): boolean {
  const live = blocks.flatMap((block) => ("turn" in block ? block.turn : []));
  const decisive = live.findLast(
    ({ aim, compaction }) => aim === "plan" || aim === "go" || (compaction && !compaction.told),
  );
  return decisive?.aim === "plan";
}

function filesOf(entry?: Entry): string[] {
  return entry?.files?.map(({ name }) => name) ?? [];
}

function changeItem(seq: number, change: SettingsChange): Item {
  return { key: `${seq}`, kind: "change", change };
}

/** Drops each reply that was retried, unless the retry ended without a new one. */
function withoutRetracted(entries: Entry[]): Entry[] {
  const retracted = new Set<number | undefined>();
  let unreplaced: number | undefined;
  for (const { resume, reply, end } of entries) {
    if (resume || reply) unreplaced = resume?.retract;
    if (resume) retracted.add(unreplaced);
    if (end) retracted.delete(unreplaced);
  }
  return entries.filter((entry) => !retracted.has(entry.seq));
}

/** The answer with the words that led straight into it, as when a stopped reply went on. */
export function wholeAnswer({ work, answer }: Turn): string {
  const trailingWork = work.slice(work.findLastIndex((item) => item.kind === "step") + 1);
  return [...trailingWork.flatMap((item) => (item.kind === "text" ? [item.text] : [])), answer].join("\n");
}
