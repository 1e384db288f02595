import type { RefObject } from "react";
import { api } from "../../bridge";
import { toastOnError } from "../../ui/Toasts";

let saving: Promise<unknown> = Promise.resolve();

/** Waits until all that has been entered into small apps so far is stored. */
export const whenSaved = () => saving;

/** Stores what a small app reports from its frame, in order, until the function that is returned is called. */
export function persistAppStorage(name: string, frame: RefObject<HTMLIFrameElement | null>): () => void {
  const waiting = new Map<string, string | null>();
  let queued = false;

  async function save(): Promise<void> {
    queued = false;
    const changes = [...waiting];
    const set = changes.filter((change): change is [string, string] => change[1] !== null);
    const dropped = changes.filter(([, value]) => value === null).map(([key]) => key);
    await api.apps.keepSmall(name, Object.fromEntries(set), dropped);
    // What could not be stored is tried again with the next change.
    for (const [key, value] of changes) if (waiting.get(key) === value) waiting.delete(key);
  }

  function onMessage({ source, data }: MessageEvent): void {
    if (!source || source !== frame.current?.contentWindow) return;
    if (typeof data?.entered !== "string" || (typeof data.value !== "string" && data.value !== null)) return;
    waiting.set(data.entered, data.value);
    if (queued) return;
    queued = true;
    const next = saving.then(save);
    toastOnError(next);
    // A toast has reported the failure, and later saves must still run.
    saving = next.catch(() => {});
  }

  window.addEventListener("message", onMessage);
  return () => window.removeEventListener("message", onMessage);
}
