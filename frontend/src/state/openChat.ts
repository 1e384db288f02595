import { create } from "zustand";
import { api, type Entry, type Event, type Problem, problemOf, type View } from "../bridge";

/** The chat that is on screen. */
interface OpenChat {
  id?: string;
  view?: View;
  problem?: Problem;
  /** How many turns back the user has reached, if further than the page that a chat opens with. */
  turnsLoaded?: number;
  /** While a snapshot is on its way, the events that it may be too old to hold. */
  backlog?: Event[];
}

export const pageTurns = 25;

export const useOpenChat = create<OpenChat>(() => ({}));

/** Loads a chat into the store. It never rejects: a failure is stored as the problem to show. */
export async function loadChat(id: string): Promise<void> {
  const backlog: Event[] = [];
  useOpenChat.setState((open) => ({ ...(open.id === id && open), id, backlog }), true);
  const { turnsLoaded = pageTurns } = useOpenChat.getState();
  let loaded: OpenChat;
  try {
    const view = await (Number.isFinite(turnsLoaded) ? api.chats.recent(id, turnsLoaded) : api.chats.view(id));
    loaded = { turnsLoaded, view: backlog.reduce(applyToView, view) };
  } catch (error) {
    loaded = { problem: problemOf(error) };
  }
  if (useOpenChat.getState().backlog === backlog) useOpenChat.setState({ id, ...loaded }, true);
}

export function loadEarlierTurns(turns: number): void {
  const { id, turnsLoaded = pageTurns } = useOpenChat.getState();
  if (!id || turnsLoaded >= turns) return;
  useOpenChat.setState({ turnsLoaded: turns });
  void loadChat(id);
}

export function useLatestSeq(): number | undefined {
  return useOpenChat((state) => state.view?.entries.at(-1)?.seq);
}

export function closeChat(): void {
  useOpenChat.setState({}, true);
}

export function applyToOpenChat(events: Event[]): void {
  const { id, view, backlog } = useOpenChat.getState();
  const own = events.filter((event) => event.chatId === id);
  if (!id || own.length === 0) return;
  if (backlog) {
    backlog.push(...own);
    return;
  }
  const next = view && own.reduce(applyToView, view);
  useOpenChat.setState({ view: next });
  if (own.some((event) => event.summary) && (!next || changedElsewhere(next))) void loadChat(id);
}

/** Reports whether another process has added to the chat. Such work sends only a new summary here, and no entries. */
function changedElsewhere(view: View): boolean {
  return Date.parse(view.summary.updated) > Date.parse(view.entries.at(-1)?.time ?? view.summary.created);
}

export function applyToView(view: View, event: Event): View {
  if (event.seq <= view.seq) return view;
  const next = { ...view, seq: event.seq };
  const { entry, delta, progress, summary } = event;
  if (entry) return withEntry(next, entry);
  if (summary) return { ...next, summary };
  if (progress) return { ...next, running: [...next.running.filter((p) => p.callId !== progress.callId), progress] };
  if (delta?.wait || delta?.summarising) return { ...next, draft: delta };
  if (delta) {
    const { text = "", reasoning = "" } = next.draft;
    return { ...next, draft: { text: text + (delta.text ?? ""), reasoning: reasoning + (delta.reasoning ?? "") } };
  }
  return next;
}

function withEntry(view: View, entry: Entry): View {
  // An entry replaces any with the same seq, as a saved end replaces one that could not be saved.
  const entries = [...view.entries.filter(({ seq }) => seq < entry.seq), entry];
  if (entry.context || entry.reply || entry.end) return { ...view, entries, draft: {}, running: [] };
  return { ...view, entries, running: view.running.filter((progress) => progress.callId !== entry.result?.callId) };
}
