import type { Summary } from "../../bridge";

const daysBack = { today: 0, yesterday: 1, week: 7, earlier: Number.POSITIVE_INFINITY };

type Age = keyof typeof daysBack;
type Group = { age: Age | "pinned"; members: Summary[] };

/** Groups chats, which come pinned and then newest first, by the calendar day of their last use. */
export function groupByAge(chats: Summary[], now: Date): Group[] {
  const startOf = (age: Age) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack[age]).getTime();
  const recent = (["today", "yesterday", "week"] as const).map((age) => ({ age, start: startOf(age) }));
  const groups: Group[] = [];
  for (const chat of chats) {
    const updated = Date.parse(chat.updated);
    const byDate = recent.find(({ start }) => updated >= start)?.age ?? "earlier";
    const age = chat.shelf === "pinned" ? "pinned" : byDate;
    if (groups.at(-1)?.age !== age) groups.push({ age, members: [] });
    groups.at(-1)?.members.push(chat);
  }
  return groups;
}
