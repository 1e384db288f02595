import { FileDiff, Redo2, Undo2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Exception, type FileChange, type Summary, type Undo } from "../../bridge";
import { t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { LongList } from "../../ui/LongList";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { FileCard } from "../files/FileCard";
import { inFolder } from "../files/paths";
import { ChangeRow } from "./ChangeRow";
import { expiredStatus, summaryOf } from "./summary";

// Up to this many changes are listed without a click.
const maxUnfolded = 5;

interface Props {
  chat: Summary;
  set: number;
  count: number;
  /** What the user has undone and redone of this set of changes, oldest first. */
  undos: Undo[];
}

/** What a task did to files, with the way to take all or some of it back. */
export function ChangesCard({ chat, set, count, undos }: Props) {
  const { value: changes, problem: loadProblem } = useLoaded(
    useCallback(() => api.changes.list(chat.id, set), [chat.id, set]),
    undos.length,
  );
  const { run, busy, problem } = useAction();
  const [retry, setRetry] = useState<() => void>();
  function restore(ids: string[], redo: boolean) {
    const send = () => void run(() => api.changes.undo(chat.id, set, ids, redo));
    setRetry(() => send);
    send();
  }

  const undone = changes?.filter((change) => change.undone).length ?? 0;
  const canUndo = changes?.some((change) => !change.undone && !change.lost && !change.spared);
  const latest = undos.at(-1);
  const disabled = busy || chat.state === "working";
  const rows = changes && <Rows changes={changes} chat={chat} set={set} disabled={disabled} onRestore={restore} />;
  const made = changes?.filter(isNewFile) ?? [];
  return (
    <>
      {made.length <= maxUnfolded && made.map(({ id, path }) => <FileCard key={id} path={path} />)}
      <Panel role="group" aria-label={t("changes.title")} className="my-1 text-ui">
        <div className="flex min-h-12 items-center gap-2 py-2 ps-4 pe-2">
          <FileDiff aria-hidden size={16} className="shrink-0 text-muted" />
          <p className="min-w-0 flex-1">
            <span className="font-medium">{changes?.length ? summaryOf(changes) : t("changes.count", { count })}</span>
            <span role="status" className="ms-2 text-muted">
              {undone > 0 &&
                (undone === changes?.length ? t("changes.allUndone") : t("changes.someUndone", { undone }))}
              {changes?.length === 0 && expiredStatus(count, undos)}
            </span>
          </p>
          {undone > 0 && (
            <Button small variant="quiet" icon={Redo2} disabled={disabled} onClick={() => restore([], true)}>
              {t("changes.redo")}
            </Button>
          )}
          {canUndo && (
            <Button small icon={Undo2} busy={busy} disabled={disabled} onClick={() => restore([], false)}>
              {t(count > 1 ? "changes.undoAll" : "changes.undo")}
            </Button>
          )}
        </div>
        {[loadProblem, problem].map(
          (shown) =>
            shown && (
              <div key={shown.phrase.key} className="p-3">
                <ProblemNote problem={shown}>
                  {shown === problem && (
                    <Button small onClick={retry}>
                      {t("dialog.retry")}
                    </Button>
                  )}
                </ProblemNote>
              </div>
            ),
        )}
        {changes && <DoubtfulChanges changes={changes} disabled={disabled} onUndo={(ids) => restore(ids, false)} />}
        {latest?.along && (
          <p className="px-4 py-2 text-muted">
            {t(latest.redo ? "changes.alongRedone" : "changes.along", { number: latest.along })}
          </p>
        )}
        <Exceptions exceptions={latest?.exceptions?.filter(({ why }) => why !== "yours")} folder={chat.folder} />
        {changes && changes.length > 0 && (
          <div className="py-1 ps-4 pe-2">
            {changes.length <= maxUnfolded ? rows : <Disclosure summary={t("changes.show")}>{rows}</Disclosure>}
          </div>
        )}
      </Panel>
    </>
  );
}

function isNewFile({ kind, folder, undone, spared }: FileChange): boolean {
  return kind === "created" && !folder && !undone && !spared;
}

interface DoubtfulChangesProps {
  changes: FileChange[];
  disabled: boolean;
  onUndo(ids: string[]): void;
}

/** Says that some changes may be the user's own, and offers to undo those that "Undo all" leaves. */
function DoubtfulChanges({ changes, disabled, onUndo }: DoubtfulChangesProps) {
  const doubtful = changes.filter((change) => change.doubtful && !change.undone);
  const spared = doubtful.filter((change) => change.spared && !change.lost).map(({ id }) => id);
  if (doubtful.length === 0) return null;
  return (
    <div className="flex items-center gap-2 py-2 ps-4 pe-2">
      <p className="min-w-0 flex-1 text-muted">{t("changes.doubtful")}</p>
      {spared.length > 0 && (
        <Button small variant="quiet" disabled={disabled} onClick={() => onUndo(spared)}>
          {t("changes.undoSpared")}
        </Button>
      )}
    </div>
  );
}

interface RowsProps {
  changes: FileChange[];
  chat: Summary;
  set: number;
  disabled: boolean;
  onRestore(ids: string[], redo: boolean): void;
}

function Rows({ changes, chat, set, disabled, onRestore }: RowsProps) {
  const sizes = new Map<string, number>();
  for (const { group } of changes) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  return (
    <ul className="max-h-96 overflow-y-auto">
      <LongList items={changes}>
        {(change) => (
          <ChangeRow
            key={change.id}
            change={change}
            chat={chat}
            set={set}
            others={(sizes.get(change.group) ?? 1) - 1}
            alone={changes.length === 1 && !change.spared}
            disabled={disabled}
            onRestore={() => onRestore([change.id], change.undone)}
          />
        )}
      </LongList>
    </ul>
  );
}

/** Lists the files that an undo could not simply put back, each with the reason. */
export function Exceptions({ exceptions, folder }: { exceptions?: Exception[]; folder: string }) {
  if (!exceptions?.length) return null;
  return (
    <ul className="flex flex-col gap-1 px-4 py-2.5 text-ui text-caution">
      <LongList items={exceptions} first={5}>
        {({ path, why, other = "" }) => (
          <li key={path + why} className="wrap-anywhere">
            {t(`hindrance.${why}`, { path: inFolder(path, folder), other: inFolder(other, folder) })}
          </li>
        )}
      </LongList>
    </ul>
  );
}
