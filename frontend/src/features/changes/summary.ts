import type { ChangeKind, FileChange, Undo } from "../../bridge";
import { t } from "../../locales";
import { countFiles } from "../files/count";

const kinds: ChangeKind[] = ["created", "edited", "moved", "deleted"];

/** Returns a card's heading. It counts files as the approval dialog did, and lists empty folders separately. */
export function summaryOf(changes: FileChange[]): string {
  const parts: string[] = [];
  let uncounted = 0;
  for (const kind of kinds) {
    const alike = changes.filter((change) => change.kind === kind);
    const empty = alike.filter(({ folder, files }) => folder && !files).length;
    if (alike.length > 0) parts.push(t(`changes.${kind}`, { count: countFiles(alike) }));
    if (empty < alike.length) uncounted += empty;
  }
  if (uncounted > 0) parts.push(t("changes.emptyFolders", { count: uncounted }));
  return parts.join(", ");
}

/** Returns a card's status once its undo record has expired. The chat still knows how much of it had been undone. */
export function expiredStatus(count: number, undos: Undo[]): string {
  const undone = undos.reduce((sum, undo) => sum + (undo.redo ? -undo.count : undo.count), 0);
  if (undone >= count) return t("changes.allUndone");
  return undone > 0 ? t("changes.restExpired", { undone }) : t("changes.expired");
}
