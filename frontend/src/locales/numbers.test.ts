import { expect, test } from "vitest";
import { languages } from ".";
import { formatNumber, parseNumber } from "./numbers";

test.each([
  ["de", "1.000", "1000"],
  ["de", "1.234.567,50", "1234567.5"],
  ["de", "2,5 $", "2.5"],
  ["de", "2.5", "2.5"],
  ["de", "0.125", "0.125"],
  ["de", "1,125", "1.125"],
  ["de-CH", "1’000.50", "1000.5"],
  ["es", "1.000", "1000"],
  ["es-MX", "1,000", "1000"],
  ["fr", "1\u202f000,5", "1000.5"],
  ["en", " $1,000", "1000"],
  ["en", "1,00,000", "100000"],
  ["en", "0,25", "0.25"],
  ["en", ".5", "0.5"],
  ["en", "−3", "-3"],
  ["en", "1e-7", "1e-7"],
  ["en", "12345678901234567890", "12345678901234567890"],
  ["en", " ", ""],
  ["ar", "١٬٠٠٠", "1000"],
  ["ar", "\u200f٢٫٥", "2.5"],
  ["ar-EG", "١٫٠٠٠", "1"],
  ["ar", "۴۲", "42"],
  ["ja", "１，０００", "1000"],
  ["zh", "2。5", "2.5"],
])("in %s, “%s” is %s", (locale, text, plain) => {
  expect(parseNumber(text, {}, locale)).toEqual({ plain });
});

test.each([
  ["en", "1.000", "Write 1000 or 1."],
  ["de", "2,500", "Write 2500 or 2,5."],
  ["fr", "1.125", "Write 1125 or 1,125."],
])("in %s, “%s” can be read in two ways", (locale, text, advice) => {
  expect(parseNumber(text, {}, locale).error).toContain(advice);
});

test.each(["five", ".", "$", "1.2.3", "1 2", "1,00,0", "128k", "1_000", "1e999", "--1"])(
  "“%s” is no number",
  (text) => {
    expect(parseNumber(text, {}, "en").error).toContain("is not a number");
  },
);

test("a number is held to its bounds", () => {
  const complaints = ["2,5", "-1", "11", "10"].map(
    (text) => parseNumber(text, { whole: true, min: 0, max: 10 }, "de").error,
  );
  expect(complaints).toEqual(["“2,5” is not a whole number.", "Write 0 or more.", "Write 10 or less.", undefined]);
});

test.each(Object.keys(languages))("what is written in %s is read back as the same", (locale) => {
  for (const plain of ["0", "100", "1000", "1.125", "1.500", "20.0", "0.001", "-1234.5", "1e-7"]) {
    expect(Number(parseNumber(formatNumber(plain, locale), {}, locale).plain)).toBe(Number(plain));
  }
});
