import { create } from "zustand";
import { problemOf } from "../bridge";
import { formatPhrase } from "../locales";

interface Toast {
  text: string;
  action?: { label: string; run(): void };
}

const shownMillis = 10_000;
const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));
let lastId = 0;

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

export function toast(added: Toast): void {
  lastId++;
  const id = lastId;
  const stays = (shown: Toast) => shown.action !== undefined || shown.text !== added.text;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter(stays), { ...added, id }] }));
  setTimeout(() => dismiss(id), shownMillis);
}

/** Lets a promise run in the background, and shows a toast if it fails. */
export function toastOnError(command: Promise<unknown>): void {
  command.catch((error: unknown) => toast({ text: formatPhrase(problemOf(error).phrase) }));
}

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div role="status" className="pointer-events-none fixed inset-e-4 top-4 flex flex-col items-end gap-2">
      {toasts.map(({ id, text, action }) => (
        <div
          key={id}
          className="pointer-events-auto flex max-w-96 items-center gap-4 rounded-xl bg-ink px-4 py-2.5 text-ui text-canvas shadow-float motion-safe:animate-rise"
        >
          <span className="min-w-0 wrap-anywhere">{text}</span>
          {action && (
            <button
              type="button"
              className="shrink-0 rounded font-semibold underline underline-offset-2"
              onClick={() => {
                dismiss(id);
                action.run();
              }}
            >
              {action.label}
            </button>
          )}
        </div>
      ))}
    </div>
  );
}
