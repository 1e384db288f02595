import { api, problemOf } from "../bridge";
import { loadPrefs } from "./prefs";
import { applyToSession, useSession } from "./session";
import { obey, tellOfRun } from "./signals";
import { applyToOpenChat, loadChat, useOpenChat } from "./view";

const retryMillis = 1000;

/** Keeps the page in step with the host: a snapshot, then its events, and a new snapshot after any gap. */
export async function follow(): Promise<never> {
  for (;;) {
    try {
      await followUntilGap(await takeSnapshot());
    } catch (error) {
      useSession.setState({ trouble: problemOf(error) });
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
  obey("arrived");
  return seq;
}

async function followUntilGap(seq: number): Promise<void> {
  let last = seq;
  for (;;) {
    const events = await api.session.events(last);
    if (events.some((event, i) => event.seq !== last + 1 + i)) return;
    last += events.length;
    useSession.setState((session) => events.reduce(applyToSession, session), true);
    applyToOpenChat(events);
    for (const { signal, ran, chatId } of events) {
      if (signal) obey(signal, chatId);
      if (ran) tellOfRun(ran, chatId);
    }
  }
}
