import { expect, test } from "vitest";
import type { FileChange } from "../../bridge";
import { formatAction } from "../../locales";
import { expiredStatus, summaryOf } from "./summary";

const row = (kind: FileChange["kind"], folder = false, files = 0) => ({ kind, folder, files }) as FileChange;

test("a card counts a folder as its files, and names empty folders apart", () => {
  expect(summaryOf([row("moved", true, 150), row("moved"), row("created", true)])).toBe("1 created, 151 moved");
  expect(summaryOf([row("deleted"), row("deleted", true)])).toBe("1 deleted, plus 1 empty folder");
});

test("a batch that ended half way says how far it came", () => {
  expect(formatAction({ verb: "move", object: "", count: 299, of: 300 }, "todo")).toBe("Moved 299/300 files");
});

test("a card whose record is gone still says what was undone", () => {
  const undo = (count: number, redo = false) => ({ set: 1, count, redo, told: "" });
  expect(expiredStatus(300, [undo(300)])).toBe("Undone");
  expect(expiredStatus(300, [undo(300), undo(1, true)])).toBe("299 undone. The rest can no longer be undone");
  expect(expiredStatus(300, [undo(300), undo(300, true)])).toBe("Can no longer be undone");
});
