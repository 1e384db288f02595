import { expect, test } from "vitest";
import { cronOf, defaultRecurrence, formatTimes, frequencies, recurrenceOf } from "./times";

test("each rhythm is read back from its line", () => {
  for (const frequency of frequencies)
    expect(recurrenceOf(cronOf({ ...defaultRecurrence, frequency }))).toEqual({ ...defaultRecurrence, frequency });
});

test("a line is said in words only if they say all of it", () => {
  expect(formatTimes("0 30 8 * * 1-5")).toMatch(/^Every weekday at 8:30/);
  expect(formatTimes("0 9 L * *")).toMatch(/last day/);
  for (const cron of ["0 9 1 1 *", "*/5 * * * *", "0 9,17 * * *", "0 9 1 * 1"]) expect(formatTimes(cron)).toBe(cron);
});
