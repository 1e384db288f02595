import type { Proposal } from "../../bridge";

const slot = /\$\{input:([\w.-]+)\}/g;

/** What a proposal would run, or connect to, with the form as it is filled in now. A key that is typed shows as dots. */
export function previewOf(proposal: Proposal, values: Record<string, string[]>): string {
  function shown(name: string): string[] {
    const input = proposal.inputs.find((other) => other.name === name);
    const entered = (values[name] ?? []).map((value) => value.trim()).filter(Boolean);
    const given = proposal.given[name];
    if (entered.length === 0 && given) return [given];
    if (entered.length > 0 && input?.kind === "secret") return ["••••"];
    return entered.length === 0 && input?.required ? [`‹${input.label}›`] : entered;
  }
  // This follows the back end: a word with an empty slot is dropped, and a lone slot gives a word for each value.
  function fill(text: string): string[] {
    const names = [...text.matchAll(slot)].map(([, name]) => name ?? "");
    if (names.some((name) => shown(name).length === 0)) return [];
    if (names[0] && text === `\${input:${names[0]}}`) return shown(names[0]);
    return [text.replace(slot, (_, name: string) => shown(name).join(","))];
  }

  const { address, command, variables } = proposal;
  const settings = variables.flatMap(({ label, value }) => fill(value).map((filled) => `${label}=${filled}`));
  const words = command
    .flatMap(fill)
    .map((word) => (/^(\S+|‹.*›)$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`));
  const target = address ? address.replace(slot, (_, name: string) => shown(name).join(",")) : words.join(" ");
  return [target, ...settings].map(revealHidden).join("\n");
}

/** Keeps the end of a line from being pushed out of view, or hidden by characters that show as nothing. */
function revealHidden(line: string): string {
  return line
    .replace(/\s*\n\s*/g, " ↵ ")
    .replace(/\s{4,}/g, " ␣␣␣ ")
    .replace(/[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "\uFFFD");
}
