import { ArrowDown, History } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import type { Entry, Rewind, Summary } from "../../bridge";
import { t } from "../../locales";
import { loadEarlierTurns, pageTurns, useOpenChat } from "../../state/openChat";
import { useSearch } from "../../state/search";
import { Button, IconButton } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Exceptions } from "../changes/ChangesCard";
import { RecipeStart } from "../recipes/RecipeStart";
import { FindBar } from "../search/FindBar";
import { useJump } from "../search/useJump";
import { PlanCard } from "./PlanCard";
import { TurnView } from "./TurnView";
import { foldRewound, isPlanning, readTurn, splitTurns } from "./turns";
import { useFollowEnd } from "./useFollowEnd";

export function Transcript({ chat }: { chat: Summary }) {
  const entries = useOpenChat((state) => state.view?.entries);
  const turns = useMemo(() => splitTurns(entries ?? []), [entries]);
  const blocks = useMemo(() => foldRewound(turns), [turns]);
  const { scroller, content, following, toEnd, stopFollowing } = useFollowEnd();
  const findTarget = useSearch((state) => (state.target?.chatId === chat.id ? state.target : undefined));
  const targetIndex = findTarget?.seq ? blocks.findLastIndex((block) => block.seq <= findTarget.seq) : -1;
  // Only the latest turns are drawn, and those that follow, until the user asks for earlier ones.
  const [firstSeqOnOpen] = useState(blocks.at(-pageTurns)?.seq ?? blocks[0]?.seq ?? 0);
  const [earlier, setEarlier] = useState(0);
  const firstOnOpen = blocks.findLastIndex((block) => block.seq <= firstSeqOnOpen);
  const firstRequested = firstOnOpen - earlier;
  const firstForSearch = targetIndex < 0 ? firstOnOpen : targetIndex;
  const firstOfLastPage = blocks.length - pageTurns;
  const first = Math.max(0, Math.min(firstRequested, firstForSearch, firstOfLastPage));
  const partial = (entries?.[0]?.seq ?? 1) > 1;
  const showEarlier = () => {
    setEarlier(firstOnOpen - first + pageTurns);
    if (partial && first < pageTurns) loadEarlierTurns(turns.length + pageTurns);
  };
  const isFinding = findTarget !== undefined;
  useEffect(() => {
    if (partial && isFinding) loadEarlierTurns(Number.POSITIVE_INFINITY);
  }, [partial, isFinding]);
  useJump(content, findTarget, blocks[targetIndex]?.seq, stopFollowing);
  // A new message of the user brings the end back into view.
  const latest = turns.at(-1)?.[0]?.seq;
  useLayoutEffect(() => {
    if (latest) toEnd();
  }, [latest, toEnd]);

  return (
    <div className="relative flex min-h-4 flex-1 flex-col">
      {findTarget && <FindBar target={findTarget} entries={entries ?? []} />}
      <section
        ref={scroller}
        tabIndex={-1}
        aria-label={t("chat.conversation")}
        className="relative min-h-0 flex-1 basis-0 overflow-y-auto outline-none"
      >
        <div ref={content} className="column flex flex-col gap-6 py-6">
          {first === 0 && !partial ? (
            <RecipeStart chat={chat} />
          ) : (
            <Button small className="self-center" onClick={showEarlier}>
              {t("chat.earlier")}
            </Button>
          )}
          {blocks
            .slice(first)
            .map((block) =>
              "turn" in block ? (
                <TurnView key={block.seq} entries={block.turn} chat={chat} latest={block === blocks.at(-1)} />
              ) : (
                <Rewound key={block.seq} {...block} chat={chat} />
              ),
            )}
          {chat.state !== "working" && isPlanning(blocks) && (
            <PlanCard
              chatId={chat.id}
              plan={readTurn(blocks.findLast((block) => "turn" in block)?.turn ?? []).answer}
            />
          )}
        </div>
      </section>
      {!following && (
        <IconButton
          label={t("chat.toEnd")}
          icon={ArrowDown}
          variant="plain"
          className="absolute inset-x-0 bottom-3 mx-auto shadow-float"
          onClick={toEnd}
        />
      )}
    </div>
  );
}

/** Shows the turns that the user has gone back from, folded to one line. */
function Rewound({ rewind, turns, chat }: { rewind: Rewind; turns: Entry[][]; chat: Summary }) {
  const summary = (
    <>
      <History aria-hidden size={16} className="shrink-0" />
      {t("back.taken", { count: turns.length })}
    </>
  );
  return (
    <div>
      <Disclosure summary={summary}>
        <div className="ms-2 mt-2 flex flex-col gap-6 border-s ps-4">
          {turns.map((turn) => (
            <TurnView key={turn[0]?.seq} entries={turn} chat={chat} latest={false} rewound />
          ))}
        </div>
      </Disclosure>
      <Exceptions exceptions={rewind.exceptions} folder={chat.folder} />
    </div>
  );
}
