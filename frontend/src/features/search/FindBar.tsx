import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Entry } from "../../bridge";
import { t } from "../../locales";
import { focusComposer } from "../../state/drafts";
import { type FindTarget, useSearch } from "../../state/search";
import { IconButton } from "../../ui/Button";
import { Input } from "../../ui/Field";

function messagesWith(entries: Entry[], text: string): number[] {
  const sought = text.trim().toLowerCase();
  const has = ({ prompt, steer, reply }: Entry) => (prompt ?? steer ?? reply?.text)?.toLowerCase().includes(sought);
  return sought ? entries.filter(has).map(({ seq }) => seq) : [];
}

/** Steps through the messages of one chat that have some words. */
export function FindBar({ target, entries }: { target: FindTarget; entries: Entry[] }) {
  const box = useRef<HTMLInputElement>(null);
  const calls = useSearch((state) => state.findRequests);
  // Each use of the Find command brings the focus back to the box.
  useEffect(() => box.current?.select(), [calls]);
  const found = messagesWith(entries, target.text);
  const index = found.indexOf(target.seq);
  function move(step: number) {
    const next = (index + step + found.length) % found.length;
    useSearch.setState({ target: { ...target, seq: found[next] ?? 0 } });
  }
  function close() {
    useSearch.setState({ target: undefined });
    focusComposer();
  }
  return (
    <search className="flex shrink-0 items-center gap-1 border-b py-1.5 ps-6 pe-3">
      <Input
        ref={box}
        autoFocus
        dir="auto"
        aria-label={t("find.label")}
        placeholder={t("find.label")}
        value={target.text}
        onChange={(text) =>
          useSearch.setState({ target: { ...target, text, seq: messagesWith(entries, text).at(-1) ?? 0 } })
        }
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") move(shiftKey ? 1 : -1);
          if (key === "Escape") close();
        }}
      />
      <span role="status" className="min-w-20 shrink-0 px-2 text-center text-sm text-muted tabular-nums">
        {target.text && t("find.count", { number: index + 1, total: found.length })}
      </span>
      <IconButton label={t("find.earlier")} icon={ChevronUp} disabled={found.length === 0} onClick={() => move(-1)} />
      <IconButton label={t("find.later")} icon={ChevronDown} disabled={found.length === 0} onClick={() => move(1)} />
      <IconButton label={t("close")} icon={X} onClick={close} />
    </search>
  );
}
