// All text passes through here. The window's own is in this folder; the
// sentences that the back end also says in a terminal are in backend/locale.

import i18next from "i18next";
import backend from "../../../backend/locale/en.json";
import type { Action, Phrase } from "../bridge";
import own from "./en.json";

const english = { ...backend, ...own };

declare module "i18next" {
  interface CustomTypeOptions {
    keySeparator: false;
    nsSeparator: false;
    resources: { translation: typeof english };
  }
}

void i18next.init({
  lng: "en",
  resources: { en: { translation: english } },
  keySeparator: false,
  nsSeparator: false,
  initAsync: false,
  interpolation: { escapeValue: false }, // React escapes
});

export const t = i18next.t;

/** Translates a phrase from the back end, whose keys a Go test checks. */
export function say(phrase: Phrase): string {
  return t(phrase.key as "problem.unexpected", { replace: phrase.values });
}

type Form = "title" | "todo" | "doing" | "done" | "ask" | "button";

/** A batch of several files has sentences of its own. */
export function sayAction({ verb, object, count, into }: Action, form: Form): string {
  const isBatch = !object && (verb === "move" || verb === "duplicate" || verb === "trash");
  if (!isBatch || form === "title" || form === "button") return t(`action.${verb}.${form}`, { object });
  if (into && verb !== "trash" && (form === "ask" || form === "done")) {
    return t(`batch.${verb}.${form}`, { files: count, folders: into });
  }
  return t(`action.${verb}.${form}Batch`, { number: count ? `${count} ` : "" });
}

export function sayBytes(bytes: number): string {
  const [value, unit] = bytes < 1e9 ? [bytes / 1e6, "megabyte"] : [bytes / 1e9, "gigabyte"];
  return value.toLocaleString(i18next.language, { style: "unit", unit, maximumFractionDigits: value < 10 ? 1 : 0 });
}

export function sayTime(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

export function sayDuration(millis: number): string {
  const seconds = millis / 1000;
  const [value, unit] = seconds < 90 ? [Math.max(seconds, 0.1), "second"] : [seconds / 60, "minute"];
  const maximumFractionDigits = seconds < 10 ? 1 : 0;
  return value.toLocaleString(i18next.language, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
}
