import { expect, test, vi } from "vitest";
import { api, type Event, type Prefs, type Summary, type View } from "../bridge";
import { applyToOpenChat, loadChat, useOpenChat } from "./openChat";
import { useSession } from "./session";
import { syncWithHost } from "./sync";

const time = "2026-01-01T10:00:00Z";
const summary = { id: "a", title: "A", created: time, updated: time, state: "working" } as Summary;
const view = (seq: number, text: string): View => ({ seq, summary, entries: [], draft: { text }, running: [] });
const delta = (seq: number, text: string): Event => ({ seq, chatId: "a", delta: { text } });
const draft = () => useOpenChat.getState().view?.draft;

test("events that arrive while a chat loads are applied once each", async () => {
  vi.spyOn(api.chats, "recent").mockResolvedValue(view(2, "one two"));
  const loading = loadChat("a");
  applyToOpenChat([delta(2, " two"), delta(3, " three"), { ...delta(4, " other"), chatId: "b" }]);
  await loading;
  expect(draft()?.text).toBe("one two three");
});

test("a slow snapshot does not replace that of a chat opened later", async () => {
  let arrive = (_: View) => {};
  const slow = new Promise<View>((resolve) => {
    arrive = resolve;
  });
  vi.spyOn(api.chats, "recent").mockReturnValueOnce(slow).mockResolvedValue(view(1, "second"));
  const first = loadChat("slow");
  await loadChat("a");
  arrive(view(1, "first"));
  await first;
  expect(draft()?.text).toBe("second");
});

test("a retry voids the words so far", async () => {
  vi.spyOn(api.chats, "recent").mockResolvedValue(view(1, "Half a sen"));
  await loadChat("a");
  const wait = { problem: { phrase: { key: "problem.cut" } }, until: time };
  applyToOpenChat([{ seq: 2, chatId: "a", delta: { wait } }]);
  expect(draft()).toEqual({ wait });
  applyToOpenChat([delta(3, "Whole")]);
  expect(draft()).toEqual({ text: "Whole", reasoning: "" });
});

test("a gap in the events brings a new snapshot, with what waits for an answer", async () => {
  const request = { id: "r", chatId: "a", question: { text: "?", choices: [] } };
  vi.spyOn(api.preferences, "get").mockResolvedValue({} as Prefs);
  vi.spyOn(api.chats, "recent").mockResolvedValueOnce(view(1, "")).mockResolvedValue(view(9, "all of it"));
  vi.spyOn(api.session, "snapshot")
    .mockResolvedValueOnce({ seq: 1, next: "", chats: [], requests: [] })
    .mockResolvedValue({ seq: 9, next: "", chats: [summary], requests: [request] });
  const events = vi
    .spyOn(api.session, "events")
    .mockResolvedValueOnce([delta(2, "all")])
    .mockResolvedValueOnce([delta(9, " it")])
    .mockResolvedValueOnce([{ seq: 10, chatId: "a", asked: request }])
    .mockReturnValue(new Promise(() => {}));

  useOpenChat.setState({ id: "a" }, true);
  void syncWithHost();
  await vi.waitFor(() => expect(events.mock.calls.flat()).toEqual([1, 2, 9, 10]));
  expect(useSession.getState().requests).toEqual([request]);
  expect(draft()?.text).toBe("all of it");
});
