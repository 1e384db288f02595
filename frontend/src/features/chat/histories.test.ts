import { expect, test } from "vitest";
import histories from "../../../../backend/chat/testdata/histories.json";
import type { Entry } from "../../bridge";
import { foldRewound, isPlanning, readTurn, splitTurns, type Turn } from "./turns";

function repliesOf({ work, answer }: Turn): string[] {
  const earlier = work.flatMap((item) => (item.kind === "text" ? [item.text] : []));
  return answer ? [...earlier, answer] : earlier;
}

// The back end decides the same things for the model and the gate, and its tests read the same file.
test.each(histories)("$name", ({ entries, replies, planning }) => {
  const blocks = foldRewound(splitTurns(entries as Entry[]));
  expect(blocks.flatMap((block) => ("turn" in block ? repliesOf(readTurn(block.turn)) : []))).toEqual(replies);
  expect(isPlanning(blocks)).toBe(planning);
});
