import { MessageSquare } from "lucide-react";
import { type ReactNode, useCallback, useId, useState } from "react";
import { api, type Match } from "../../bridge";
import { formatTime, t } from "../../locales";
import { navigate } from "../../state/navigation";
import { closePalette, useSearch } from "../../state/search";
import { useLoaded } from "../../ui/async";
import { Dialog } from "../../ui/Dialog";
import { Input } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";
import { commandsFor } from "./commands";

/** One box for finding a chat, a message or a command. */
export function Palette() {
  return useSearch((state) => state.paletteOpen) && <OpenPalette />;
}

interface Choice {
  key: string;
  row: ReactNode;
  run(): void;
}

function OpenPalette() {
  const id = useId();
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(0);
  const { value, problem } = useLoaded(
    useCallback(async () => ({ query, matches: query.trim() ? await api.chats.search(query) : [] }), [query]),
  );
  const choices: Choice[] = [
    ...commandsFor(query).map(({ label, icon: Icon, run }) => ({
      key: label,
      run,
      row: (
        <>
          <Icon aria-hidden size={16} className="mt-0.5 shrink-0 text-muted" />
          {label}
        </>
      ),
    })),
    ...(value?.matches ?? []).map((match) => ({
      key: `${match.chatId} ${match.seq}`,
      row: <MatchRow match={match} />,
      run: () => {
        navigate({ name: "chat", id: match.chatId });
        if (match.seq)
          useSearch.setState({ target: { chatId: match.chatId, seq: match.seq, text: match.snippet.match } });
      },
    })),
  ];
  const index = Math.min(cursor, choices.length - 1);
  function pick(choice?: Choice) {
    if (!choice) return;
    closePalette();
    choice.run();
  }

  return (
    <Dialog title={t("search.title")} onClose={closePalette}>
      <Input
        autoFocus
        dir="auto"
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={index >= 0 ? `${id}-${index}` : undefined}
        aria-label={t("search.placeholder")}
        placeholder={t("search.placeholder")}
        value={query}
        onChange={(typed) => {
          setQuery(typed);
          setCursor(0);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
          if (!step && event.key !== "Enter") return;
          event.preventDefault();
          if (step) setCursor((index + step + choices.length) % (choices.length || 1));
          else pick(choices[index]);
        }}
      />
      {problem && <ProblemNote problem={problem} />}
      <div className="-mx-2 mt-3 h-[min(22rem,50vh)] overflow-y-auto text-ui">
        <p role="status" className="px-2 text-muted">
          {choices.length === 0 && value?.query === query && t("search.none")}
        </p>
        <div id={id} role="listbox" aria-label={t("search.title")}>
          {choices.map((choice, i) => (
            <button
              key={choice.key}
              ref={(row) => void (i === index && row?.scrollIntoView({ block: "nearest" }))}
              id={`${id}-${i}`}
              type="button"
              role="option"
              tabIndex={i === index ? 0 : -1}
              aria-selected={i === index}
              onClick={() => pick(choice)}
              className="flex w-full gap-2.5 rounded-lg px-2 py-2 text-start -outline-offset-2 hover:bg-wash aria-selected:bg-wash"
            >
              {choice.row}
            </button>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

const unmarked = (markdown: string) =>
  markdown.replace(/\*\*|`|#+ |\|[-:| ]*/g, (mark) => (mark[0] === "|" ? " " : ""));

function MatchRow({ match: { title, time, seq, snippet } }: { match: Match }) {
  return (
    <>
      <MessageSquare aria-hidden size={16} className="mt-0.5 shrink-0 text-muted" />
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline justify-between gap-3">
          <bdi className="truncate font-medium">{title}</bdi>
          <span className="shrink-0 text-xs text-muted">{formatTime(time)}</span>
        </span>
        {seq > 0 && (
          <span dir="auto" className="line-clamp-2 text-sm text-muted wrap-anywhere">
            {unmarked(snippet.before)}
            <mark className="rounded-xs bg-found text-ink">{snippet.match}</mark>
            {unmarked(snippet.after)}
          </span>
        )}
      </span>
    </>
  );
}
