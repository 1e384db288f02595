import { type KeyboardEvent, useCallback, useId, useState } from "react";
import { api, type Prompt } from "../../bridge";
import { t } from "../../locales";
import { useExtensionsVersion } from "../../state/prefs";
import { showRecipeDialog } from "../../state/recipes";
import { useLoaded } from "../../ui/async";
import { toastOnError } from "../../ui/Toasts";
import { directives } from "./DirectivePicker";
import { PromptDialog } from "./PromptDialog";

interface Command {
  typed: string;
  title: string;
  about: string;
  pick(): void;
}

const ownCommands = ["compact", "clear"] as const;

/** The menu that a slash opens in the message box. What a command writes goes to `onWritten`, and is not sent. */
export function useCommands(text: string, chatId: string, folder: string, onWritten: (text: string) => void) {
  const id = useId();
  const [closedAt, setClosedAt] = useState<string>();
  const [cursor, setCursor] = useState({ text, index: 0 });
  const [picked, setPicked] = useState<Prompt>();
  const typing = /^\/\S*$/.test(text) && text !== closedAt && !picked;
  const { value: prompts } = useLoaded(
    useCallback(
      async () => (typing ? api.extensions.prompts({ chatId, folder }) : undefined),
      [typing, chatId, folder],
    ),
    useExtensionsVersion(),
  );
  const { value: libraryCommands } = useLoaded(
    useCallback(async () => (typing ? api.recipes.commands(folder) : undefined), [typing, folder]),
  );
  const sought = text.slice(1).toLowerCase();
  const commands: Command[] = [
    ...(chatId ? ownCommands : []).map((name) => ({
      typed: `/${name}`,
      title: t(`command.${name}`),
      about: t(`command.${name}.about`),
      pick: () => toastOnError(api.chats[name](chatId).then(() => onWritten(""))),
    })),
    ...directives.map((directive) => ({
      typed: `/${directive}`,
      title: t(`command.${directive}`),
      about: t(`command.${directive}.about`),
      pick: () => onWritten(`/${directive} `),
    })),
    ...(prompts ?? []).map((prompt) => ({
      typed: `/${prompt.extension}:${prompt.name}`,
      title: prompt.title,
      about: prompt.about,
      pick: () => setPicked(prompt),
    })),
    ...(libraryCommands ?? []).map(({ name, title, about, recipe }) => ({
      typed: `/${name}`,
      title,
      about,
      pick: () => {
        onWritten(recipe ? "" : `/${name} `);
        if (recipe) showRecipeDialog({ kind: "open", ref: recipe, setup: { folder } });
      },
    })),
  ];
  const matching = commands.filter(({ typed, title }) => typing && `${typed} ${title}`.toLowerCase().includes(sought));
  const index = cursor.text === text ? Math.min(cursor.index, matching.length - 1) : 0;

  /** Reports whether the key was the menu's. */
  function handleKey({ key, shiftKey }: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (matching.length === 0 || shiftKey) return false;
    if (step) setCursor({ text, index: (index + step + matching.length) % matching.length });
    else if (key === "Enter") matching[index]?.pick();
    else if (key === "Escape") setClosedAt(text);
    else return false;
    return true;
  }

  const popup = "absolute inset-x-0 bottom-full z-10 mb-2 rounded-xl border bg-raised p-1 text-ui shadow-float";
  const menu = (
    <>
      {matching.length > 0 && (
        <div
          id={id}
          role="listbox"
          aria-label={t("commands.title")}
          className={`${popup} max-h-[30vh] overflow-y-auto`}
        >
          {matching.map((command, i) => (
            <button
              key={`${command.typed} ${command.title}`}
              ref={(row) => void (i === index && row?.scrollIntoView({ block: "nearest" }))}
              id={`${id}-${i}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={i === index}
              onClick={command.pick}
              className="block w-full rounded-lg px-3 py-1.5 text-start hover:bg-wash aria-selected:bg-wash"
            >
              <span className="flex items-baseline justify-between gap-4">
                <span className="truncate font-medium">{command.title}</span>
                <span className="truncate text-xs text-muted">{command.typed}</span>
              </span>
              <span className="block truncate text-sm text-muted">{command.about}</span>
            </button>
          ))}
        </div>
      )}
      {picked && (
        <PromptDialog
          prompt={picked}
          chatRef={{ chatId, folder }}
          onWritten={onWritten}
          onClose={() => setPicked(undefined)}
        />
      )}
    </>
  );
  return { menu, handleKey, activeOption: matching.length > 0 ? `${id}-${index}` : undefined };
}
