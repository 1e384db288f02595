// People type numbers as their language writes them. The rest of Gander knows only plain ones, such as "-1234.5".

import { dateLocale, t } from ".";

/** What a number has to be. */
export interface Bounds {
  min?: number;
  max?: number;
  whole?: boolean;
}

/** A plain number, or else a sentence that says what is wrong with the text. */
export type ParsedNumber = { plain: string; error?: undefined } | { plain?: undefined; error: string };

/** The signs with which a language sets off thousands and decimals. */
function signsOf(locale: string): { group: string; decimal: string } {
  const parts = new Intl.NumberFormat(locale, { numberingSystem: "latn" }).formatToParts(1234567.5);
  const sign = (type: string) => parts.find((part) => part.type === type)?.value;
  return { group: sign("group") ?? ",", decimal: sign("decimal") ?? "." };
}

/** Writes a plain number so that `parseNumber` reads it back as the same. */
export function formatNumber(plain: string | number, locale = dateLocale()): string {
  const trimmed = `${plain}`.replace(/^(-?\d+\.\d*?)0+$/, "$1").replace(/\.$/, "");
  return trimmed.replace(".", signsOf(locale).decimal);
}

/** Unicode keeps each script's digits in a run that begins at its zero. */
function valueOfDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return `${(code - zero) % 10}`;
}

const arabicDecimal = "٫";

/** Leaves Latin digits, and one spelling of each sign. A space stands for all signs that can only set off thousands. */
function simplify(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\p{Cf}$]/gu, "")
    .trim()
    .replace(/\p{Nd}/gu, valueOfDigit)
    .replace(/[\s'’٬]/g, " ")
    .replace(/[،、]/g, ",")
    .replace(/。/g, ".")
    .replace(/^[−–ー]/, "-")
    .replace(/^\+/, "");
}

// Thousands come in threes, or in India in twos before the last three.
const grouped = /^[1-9]\d{0,2}((_\d{3})+|(_\d{2})+_\d{3})$/;

/** Reads a text on the assumption that this sign sets off its decimals, and the other its thousands. */
function readWith(decimal: "." | ",", text: string): string | undefined {
  const marked = text
    .replace(decimal === "." ? /[, ]/g : /[. ]/g, "_")
    .replace(decimal, ".")
    .replace(arabicDecimal, ".");
  const match = /^(-?)([\d_]*)(?:\.(\d*))?(e[-+]?\d+)?$/i.exec(marked);
  if (!match || text.includes("_")) return undefined;
  const [, sign, whole = "", decimals = "", exponent = ""] = match;
  if (whole + decimals === "" || (whole.includes("_") && !grouped.test(whole))) return undefined;
  const digits = whole.replaceAll("_", "").replace(/^0+/, "") || "0";
  const fraction = decimals.replace(/0+$/, "");
  return `${sign}${digits}${fraction && `.${fraction}`}${exponent}`;
}

/** Lists what a text can mean. Only one sign before exactly three digits, as in "1.000", can mean two things. */
function meaningsOf(text: string, locale: string): string[] {
  const withPoint = readWith(".", text);
  const withComma = readWith(",", text);
  if (withPoint === undefined || withComma === undefined || withPoint === withComma) {
    const only = withPoint ?? withComma;
    return only === undefined ? [] : [only];
  }
  const sign = text.includes(".") ? "." : ",";
  const [large, small] = sign === "." ? [withComma, withPoint] : [withPoint, withComma];
  const { group, decimal } = signsOf(locale);
  if (sign === group) return [large];
  // Three decimals that end in a zero are more likely another language's thousands.
  if (sign === decimal && !text.endsWith("0")) return [small];
  return [large, small];
}

/** Reads what someone has typed. An empty text gives an empty number. */
export function parseNumber(typed: string, { min, max, whole }: Bounds = {}, locale = dateLocale()): ParsedNumber {
  const text = typed.trim();
  if (text === "") return { plain: "" };
  const write = (plain: string | number) => formatNumber(plain, locale);
  const [plain, other] = meaningsOf(simplify(text), locale);
  const value = Number(plain);
  if (plain === undefined || !Number.isFinite(value)) {
    return { error: t("number.invalid", { text, example: write(whole ? 25 : 2.5) }) };
  }
  if (other !== undefined) {
    return { error: t("number.ambiguous", { text, large: write(plain), small: write(other) }) };
  }
  if (whole && !Number.isInteger(value)) return { error: t("number.whole", { text }) };
  if (min !== undefined && value < min) return { error: t("number.least", { limit: write(min) }) };
  if (max !== undefined && value > max) return { error: t("number.most", { limit: write(max) }) };
  return { plain };
}
