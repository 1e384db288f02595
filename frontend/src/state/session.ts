import { create } from "zustand";
import { type Answer, api, type Event, type Problem, type Request, type Summary } from "../bridge";

interface Session {
  chats: Record<string, Summary>;
  /** The cursor of the next page of chats, if there are more to load. */
  next?: string;
  /** All that waits for an answer, oldest first. */
  requests: Request[];
  /** Why the page is out of touch with the host, if it is. */
  connectionProblem?: Problem;
}

export const useSession = create<Session>(() => ({ chats: {}, requests: [] }));

/** Applies an event. One that the session reflects already changes nothing. */
export function applyToSession(session: Session, event: Event): Session {
  const { summary, asked, settled } = event;
  if (summary) return { ...session, chats: { ...session.chats, [summary.id]: summary } };
  if (event.removed) {
    return {
      ...session,
      chats: Object.fromEntries(Object.entries(session.chats).filter(([id]) => id !== event.chatId)),
    };
  }
  if (asked && !session.requests.some((request) => request.id === asked.id)) {
    return { ...session, requests: [...session.requests, asked] };
  }
  if (settled) return { ...session, requests: session.requests.filter((request) => request.id !== settled) };
  return session;
}

export function newestFirst(chats: Record<string, Summary>): Summary[] {
  return Object.values(chats)
    .filter(({ parent }) => !parent)
    .sort((a, b) => Date.parse(b.updated) - Date.parse(a.updated));
}

/** The chats as the list has them: the pinned ones first, and no archived ones. */
export function listedChats(chats: Record<string, Summary>): Summary[] {
  const all = newestFirst(chats);
  return [...all.filter(({ shelf }) => shelf === "pinned"), ...all.filter(({ shelf }) => !shelf)];
}

/** Adds a page of the list. A chat that is already known stays, since events keep it current. */
export function addChats(page: Summary[]): void {
  useSession.setState(({ chats }) => ({
    chats: { ...Object.fromEntries(page.map((chat) => [chat.id, chat])), ...chats },
  }));
}

/** The oldest request of a chat that a person must answer. */
export function useWaitingRequest(chatId: string): Request | undefined {
  return useSession((state) => state.requests.find((request) => request.chatId === chatId && !request.clientAction));
}

export async function answer(request: Request, reply: Answer): Promise<void> {
  await api.session.answer(request.id, reply);
}
