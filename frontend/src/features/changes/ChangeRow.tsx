import { Redo2, Undo2 } from "lucide-react";
import { useCallback } from "react";
import { api, type FileChange, type Summary } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { IconButton } from "../../ui/Button";
import { Diff } from "../../ui/Diff";
import { Disclosure } from "../../ui/Disclosure";
import { inFolder } from "../files/paths";

interface Props {
  change: FileChange;
  chat: Summary;
  set: number;
  /** How many other changes can only be undone together with it. */
  others: number;
  /** Set if the card's own button does the same as the row's would. */
  alone: boolean;
  disabled: boolean;
  onRestore(): void;
}

export function ChangeRow({ change, chat, set, others, alone, disabled, onRestore }: Props) {
  const { id, kind, folder: isFolder, files, undone, lost, doubtful } = change;
  const path = inFolder(change.path, chat.folder);
  const name = change.from ? t("files.move", { from: inFolder(change.from, chat.folder), to: path }) : path;
  const line = (
    <>
      <span className="w-16 shrink-0 text-sm text-muted">{t(`change.${kind}`)}</span>
      <span className={`min-w-0 wrap-anywhere ${undone ? "text-muted line-through" : "text-ink"}`}>{name}</span>
      {files > 0 && <span className="shrink-0 text-sm text-muted">{t("files.inside", { count: files })}</span>}
      {lost && <span className="shrink-0 text-sm text-caution">{t("change.lost")}</span>}
      {doubtful && <span className="shrink-0 text-sm text-caution">{t("change.doubtful")}</span>}
    </>
  );
  const label = t(undone ? "change.redo" : "change.undo", { path });
  return (
    <li className="flex items-start gap-2">
      <div className="min-w-0 flex-1">
        {isFolder || kind === "moved" || lost ? (
          <div className="flex min-h-8 items-center gap-2">{line}</div>
        ) : (
          <Disclosure summary={line}>
            <Difference chatId={chat.id} set={set} id={id} />
          </Disclosure>
        )}
      </div>
      {!alone && (!lost || change.from) && (
        <IconButton
          label={others > 0 ? t("change.together", { label, count: others }) : label}
          icon={undone ? Redo2 : Undo2}
          disabled={disabled}
          onClick={onRestore}
        />
      )}
    </li>
  );
}

function Difference({ chatId, set, id }: { chatId: string; set: number; id: string }) {
  const { value, problem } = useLoaded(useCallback(() => api.changes.diff(chatId, set, id), [chatId, set, id]));
  const note = problem ? formatPhrase(problem.phrase) : value === "" && t("change.sameText");
  return <div className="pb-2">{value ? <Diff diff={value} /> : <p className="text-sm text-muted">{note}</p>}</div>;
}
