import { expect, test } from "vitest";
import type { Proposal } from "../../bridge";
import { previewOf } from "./preview";

const slot = (name: string) => `\${input:${name}}`;
const proposal = {
  address: "",
  command: ["sh", `echo "hello"${"\n".repeat(60)}echo\u200B more`, `--depth=${slot("depth")}`, slot("KEY")],
  variables: [],
  inputs: [{ name: "depth" }, { name: "KEY", kind: "secret" }],
  given: { KEY: "as-pasted" },
} as unknown as Proposal;

test("a preview shows all of a command, and only a typed key as dots", () => {
  expect(previewOf(proposal, {})).toBe('sh "echo \\"hello\\" ↵ echo\uFFFD more" as-pasted');
  expect(previewOf(proposal, { depth: ["2"], KEY: ["typed"] })).toMatch(/ --depth=2 ••••$/);
});
