import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Entry } from "../../bridge";
import { t } from "../../locales";
import { focusComposer } from "../../state/drafts";
import { type Place, useFinding } from "../../state/finding";
import { IconButton } from "../../ui/Button";
import { Input } from "../../ui/Field";

function messagesWith(entries: Entry[], text: string): number[] {
  const sought = text.trim().toLowerCase();
  const has = ({ prompt, steer, reply }: Entry) => (prompt ?? steer ?? reply?.text)?.toLowerCase().includes(sought);
  return sought ? entries.filter(has).map(({ seq }) => seq) : [];
}

/** Steps through the messages of one chat that have some words. */
export function FindBar({ place, entries }: { place: Place; entries: Entry[] }) {
  const box = useRef<HTMLInputElement>(null);
  const calls = useFinding((state) => state.findCalls);
  // Each use of the Find command brings the focus back to the box.
  useEffect(() => box.current?.select(), [calls]);
  const found = messagesWith(entries, place.text);
  const index = found.indexOf(place.seq);
  function move(step: number) {
    const next = (index + step + found.length) % found.length;
    useFinding.setState({ place: { ...place, seq: found[next] ?? 0 } });
  }
  function close() {
    useFinding.setState({ place: undefined });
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
        value={place.text}
        onChange={(text) =>
          useFinding.setState({ place: { ...place, text, seq: messagesWith(entries, text).at(-1) ?? 0 } })
        }
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") move(shiftKey ? 1 : -1);
          if (key === "Escape") close();
        }}
      />
      <span role="status" className="min-w-20 shrink-0 px-2 text-center text-sm text-muted tabular-nums">
        {place.text && t("find.count", { number: index + 1, total: found.length })}
      </span>
      <IconButton label={t("find.earlier")} icon={ChevronUp} disabled={found.length === 0} onClick={() => move(-1)} />
      <IconButton label={t("find.later")} icon={ChevronDown} disabled={found.length === 0} onClick={() => move(1)} />
      <IconButton label={t("close")} icon={X} onClick={close} />
    </search>
  );
}
