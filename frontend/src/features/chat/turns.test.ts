import { expect, test } from "vitest";
import type { Entry } from "../../bridge";
import { readTurn, splitTurns, wholeAnswer } from "./turns";

const history = (...entries: Partial<Entry>[]) =>
  entries.map((entry, i) => ({ seq: i + 1, time: new Date(i * 1000).toISOString(), ...entry }));
const model = { provider: "p", name: "m" };
const says = (text: string) => ({ reply: { model, text } });
const calls = (id: string) => ({
  reply: {
    model,
    text: "Looking.",
    calls: [{ id, tool: "t", arguments: {}, action: { verb: "read" as const, object: "x" } }],
  },
});
const done = { end: { reason: "done" as const } };

test("a turn is its work, with each result beside its call, and then its answer", () => {
  const result = { callId: "c", outcome: "done" as const, text: "ok" };
  const turns = splitTurns(
    history({ prompt: "Hi" }, calls("c"), { result }, says("Found it."), done, { prompt: "Next" }),
  );
  expect(turns.map((turn) => turn.length)).toEqual([5, 1]);
  expect(readTurn(turns[0] ?? [])).toMatchObject({
    prompt: "Hi",
    work: [
      { kind: "text", text: "Looking." },
      { kind: "step", result },
    ],
    answer: "Found it.",
    millis: 4000,
  });
});

test("a retried answer is gone, and the turn is open again", () => {
  const turn = readTurn(history({ prompt: "Hi" }, says("First."), done, { resume: { retract: 2 } }));
  expect([turn.work, turn.answer, turn.end]).toEqual([[], undefined, undefined]);
});

test("words that the task went on from stay, as part of the work", () => {
  const turn = readTurn(history({ prompt: "Hi" }, says("Half"), { end: { reason: "stopped" } }, { resume: {} }));
  expect(turn).toMatchObject({ work: [{ text: "Half" }] });
  expect(turn.answer).toBeUndefined();
});

test("a switch stands where it was made", () => {
  const change = { mode: "auto" as const };
  const turn = readTurn(history({ prompt: "Hi" }, { change }, says("Yes."), done, { change }));
  expect(turn).toMatchObject({ work: [{ kind: "change" }], later: [{ key: 5, change }] });
});

test("an answer stays if its retry fails", () => {
  const failed = { end: { reason: "failed" as const } };
  expect(readTurn(history({ prompt: "Hi" }, says("Good."), done, { resume: { retract: 2 } }, failed)).answer).toBe(
    "Good.",
  );
});

test("an answer that went on after a Stop is copied whole", () => {
  const entries = history({ prompt: "Hi" }, calls("c"), says("Half"), done, { resume: {} }, says("and the rest"), done);
  expect(wholeAnswer(readTurn(entries))).toBe("Half\nand the rest");
});

test("a file sent during a task belongs to its own message, before and after the model has had it", () => {
  const files = (name: string) => [{ name, file: name, told: "" }];
  const sent = [
    { prompt: "Hi", files: files("first.txt") },
    { steer: "And this", files: files("second.txt") },
  ];
  expect(readTurn(history(...sent))).toMatchObject({ files: ["first.txt"], undelivered: [{ files: ["second.txt"] }] });
  expect(readTurn(history(...sent, { context: "now" })).work).toMatchObject([{ kind: "steer", files: ["second.txt"] }]);
});
