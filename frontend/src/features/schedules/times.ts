import { dateLocale, t } from "../../locales";

export const rhythms = ["day", "weekday", "week", "month", "hour"] as const;

/** The times that can be said in plain words. A weekday counts from Sunday, and the last day of a month is "L". */
export interface Plain {
  rhythm: (typeof rhythms)[number];
  weekday: string;
  day: string;
  hour: number;
  minute: number;
}

export const usualTimes: Plain = { rhythm: "week", weekday: "1", day: "1", hour: 9, minute: 0 };

export function cronOf({ rhythm, weekday, day, hour, minute }: Plain): string {
  const days = { day: "* * *", weekday: "* * 1-5", week: `* * ${weekday}`, month: `${day} * *`, hour: "* * *" };
  return `${minute} ${rhythm === "hour" ? "*" : hour} ${days[rhythm]}`;
}

export function plainOf(cron: string): Plain | undefined {
  // A sixth field at the start counts seconds, and is dropped if it is zero.
  const words = cron
    .trim()
    .replace(/^0\s+(?=(\S+\s+){4}\S+$)/, "")
    .split(/\s+/);
  const [minute = "", hour = "", day = "", , weekday = ""] = words;
  const read = {
    minute: Number(minute),
    hour: hour === "*" ? usualTimes.hour : Number(hour),
    day: /^(\d\d?|L)$/.test(day) ? day : usualTimes.day,
    weekday: /^[0-6]$/.test(weekday) ? weekday : usualTimes.weekday,
  };
  return rhythms.map((rhythm) => ({ ...read, rhythm })).find((plain) => cronOf(plain) === words.join(" "));
}

export function sayWeekday(weekday: string): string {
  return new Date(2023, 0, 1 + Number(weekday)).toLocaleString(dateLocale(), { weekday: "long" });
}

export function sayClock(hour: number, minute: number): string {
  return new Date(2023, 0, 1, hour, minute).toLocaleString(dateLocale(), { hour: "numeric", minute: "2-digit" });
}

export function sayTimes(cron: string): string {
  const plain = plainOf(cron);
  if (!plain) return cron;
  const { rhythm, weekday, day, hour, minute } = plain;
  const key = rhythm === "month" && day === "L" ? "lastDay" : rhythm;
  return t(`times.${key}`, { weekday: sayWeekday(weekday), day, time: sayClock(hour, minute), minute });
}

export function sayDue(time: string): string {
  const parts = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return new Date(time).toLocaleString(dateLocale(), parts);
}
