import { dateLocale, t } from "../../locales";

export const frequencies = ["day", "weekday", "week", "month", "hour"] as const;

/** The times that can be said in plain words. A weekday counts from Sunday, and the last day of a month is "L". */
export interface Recurrence {
  frequency: (typeof frequencies)[number];
  weekday: string;
  day: string;
  hour: number;
  minute: number;
}

export const defaultRecurrence: Recurrence = { frequency: "week", weekday: "1", day: "1", hour: 9, minute: 0 };

export function cronOf({ frequency, weekday, day, hour, minute }: Recurrence): string {
  const days = { day: "* * *", weekday: "* * 1-5", week: `* * ${weekday}`, month: `${day} * *`, hour: "* * *" };
  return `${minute} ${frequency === "hour" ? "*" : hour} ${days[frequency]}`;
}

export function recurrenceOf(cron: string): Recurrence | undefined {
  // A sixth field at the start counts seconds, and is dropped if it is zero.
  const words = cron
    .trim()
    .replace(/^0\s+(?=(\S+\s+){4}\S+$)/, "")
    .split(/\s+/);
  const [minute = "", hour = "", day = "", , weekday = ""] = words;
  const read = {
    minute: Number(minute),
    hour: hour === "*" ? defaultRecurrence.hour : Number(hour),
    day: /^(\d\d?|L)$/.test(day) ? day : defaultRecurrence.day,
    weekday: /^[0-6]$/.test(weekday) ? weekday : defaultRecurrence.weekday,
  };
  return frequencies
    .map((frequency) => ({ ...read, frequency }))
    .find((recurrence) => cronOf(recurrence) === words.join(" "));
}

export function formatWeekday(weekday: string): string {
  return new Date(2023, 0, 1 + Number(weekday)).toLocaleString(dateLocale(), { weekday: "long" });
}

export function formatClock(hour: number, minute: number): string {
  return new Date(2023, 0, 1, hour, minute).toLocaleString(dateLocale(), { hour: "numeric", minute: "2-digit" });
}

export function formatTimes(cron: string): string {
  const recurrence = recurrenceOf(cron);
  if (!recurrence) return cron;
  const { frequency, weekday, day, hour, minute } = recurrence;
  const key = frequency === "month" && day === "L" ? "lastDay" : frequency;
  return t(`times.${key}`, { weekday: formatWeekday(weekday), day, time: formatClock(hour, minute), minute });
}

export function formatDue(time: string): string {
  const parts = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return new Date(time).toLocaleString(dateLocale(), parts);
}
