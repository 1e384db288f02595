import { api, problemOf } from "../bridge";
import { applyToOpenChat, loadChat, useOpenChat } from "./openChat";
import { loadPrefs } from "./prefs";
import { applyToSession, useSession } from "./session";
import { announceScheduleRun, handleSignal } from "./signals";

const retryMillis = 1000;

/** Keeps the page in step with the host: a snapshot, then its events, and a new snapshot after any gap. */
export async function syncWithHost(): Promise<never> {
  for (;;) {
    try {
      await applyEventsUntilGap(await takeSnapshot());
    } catch (error) {
      useSession.setState({ connectionProblem: problemOf(error) });
      await new Promise((resolve) => setTimeout(resolve, retryMillis));
    }
  }
}

async function takeSnapshot(): Promise<number> {
  const { seq, chats, next, requests } = await api.session.snapshot();
  useSession.setState({ chats: Object.fromEntries(chats.map((chat) => [chat.id, chat])), next, requests }, true);
  const { id } = useOpenChat.getState();
  await Promise.all([loadPrefs(), id && loadChat(id)]);
  // A link or bundle may have arrived before this page was listening.
  handleSignal("arrived");
  return seq;
}

async function applyEventsUntilGap(seq: number): Promise<void> {
  let last = seq;
  for (;;) {
    const events = await api.session.events(last);
    if (events.some((event, i) => event.seq !== last + 1 + i)) return;
    last += events.length;
    useSession.setState((session) => events.reduce(applyToSession, session), true);
    applyToOpenChat(events);
    for (const { signal, ran, chatId } of events) {
      if (signal) handleSignal(signal, chatId);
      if (ran) announceScheduleRun(ran, chatId);
    }
  }
}
