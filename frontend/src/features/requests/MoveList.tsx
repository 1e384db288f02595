import { File, Folder } from "lucide-react";
import type { Move } from "../../bridge";
import { t } from "../../locales";
import { Disclosure } from "../../ui/Disclosure";
import { LongList } from "../../ui/LongList";
import { countFiles } from "../files/count";
import { baseName, inFolder, parentOf } from "../files/paths";

// Up to this many moves are listed one by one. More are grouped by the folder that they go to.
const ungrouped = 8;
const namedAtOnce = 3;

interface Props {
  moves: Move[];
  folder: string;
}

/** The files of a batch. In a long one, those that get another name come first, where no fold hides them. */
export function MoveList({ moves, folder }: Props) {
  const renamed = moves.filter((move) => move.renamed);
  if (moves.length <= ungrouped || renamed.length === 0) return <Groups moves={moves} folder={folder} />;
  return (
    <>
      <p className="text-ui font-medium text-caution">{t("files.renamedCount", { number: renamed.length })}</p>
      <Rows moves={renamed} folder={folder} first={namedAtOnce} />
      <Groups moves={moves} folder={folder} />
    </>
  );
}

function Groups({ moves, folder }: Props) {
  const byFolder = new Map<string, Move[]>();
  for (const move of moves) {
    const parent = parentOf(move.to);
    const group = byFolder.get(parent) ?? [];
    group.push(move);
    byFolder.set(parent, group);
  }
  if (moves.length <= ungrouped || byFolder.size === 1) return <Rows moves={moves} folder={folder} />;
  return (
    <div className="shrink-0 divide-y rounded-lg border text-ui">
      <LongList items={[...byFolder]}>
        {([parent, going]) => (
          <div key={parent} className="px-3">
            <Disclosure
              summary={
                <>
                  <Folder aria-hidden size={16} className="shrink-0" />
                  <span className="font-medium text-ink wrap-anywhere">{inFolder(parent, folder)}</span>
                  <span className="shrink-0">{t("files.count", { count: countFiles(going) })}</span>
                  <span className="min-w-0 flex-1 truncate text-sm">
                    {going
                      .slice(0, namedAtOnce)
                      .map(({ from }) => baseName(from))
                      .join(", ")}
                  </span>
                </>
              }
            >
              <div className="pb-2">
                <Rows moves={going} folder={folder} />
              </div>
            </Disclosure>
          </div>
        )}
      </LongList>
    </div>
  );
}

function Rows({ moves, folder, first }: Props & { first?: number }) {
  return (
    <ul className="flex shrink-0 flex-col gap-1 text-ui">
      <LongList items={moves} first={first}>
        {({ from, to, renamed, folder: isFolder, files }) => {
          const Icon = isFolder ? Folder : File;
          return (
            <li key={from + to} className="flex gap-2">
              <Icon aria-hidden size={16} className="mt-0.5 shrink-0 text-muted" />
              <span className="min-w-0 wrap-anywhere">
                {to
                  ? t("files.move", { from: inFolder(from, folder), to: inFolder(to, folder) })
                  : inFolder(from, folder)}
                {files !== undefined && <span className="ms-2 text-muted">{t("files.inside", { count: files })}</span>}
                {renamed && <span className="ms-2 text-caution">{t("files.renamed")}</span>}
              </span>
            </li>
          );
        }}
      </LongList>
    </ul>
  );
}
