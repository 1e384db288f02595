// All text passes through here. The window's own is in this folder; the
// sentences that the back end also says in a terminal are in backend/platform/locale.

import i18next from "i18next";
import backend from "../../../backend/platform/locale/en.json";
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

// With its resources given and initAsync off, this finishes before it returns.
void i18next.init({
  lng: "en",
  fallbackLng: "en",
  resources: { en: { translation: english } },
  keySeparator: false,
  nsSeparator: false,
  initAsync: false,
  // React escapes text itself.
  interpolation: { escapeValue: false },
});

/** The languages, each under its own name. All but English were translated by a model. */
export const languages = {
  en: "English",
  de: "Deutsch",
  es: "Español",
  fr: "Français",
  ar: "العربية",
  ja: "日本語",
  zh: "简体中文",
};

const translations = import.meta.glob<Record<string, string>>(
  ["./*.json", "../../../backend/platform/locale/*.json", "!**/en.json", "!../../../backend/platform/locale/en.json"],
  { import: "default" },
);

export async function loadLanguage(language: string): Promise<void> {
  const files = Object.entries(translations).filter(([path]) => path.endsWith(`/${language}.json`));
  for (const sentences of await Promise.all(files.map(([, load]) => load()))) {
    i18next.addResourceBundle(language, "translation", sentences);
  }
  await i18next.changeLanguage(language);
  Object.assign(document.documentElement, { lang: language, dir: i18next.dir() });
}

/** Dates are written as the system does, unless Gander speaks another language. */
export function dateLocale(): string {
  return navigator.language.startsWith(i18next.language) ? navigator.language : i18next.language;
}

export const t = i18next.t;

/** Translates a phrase from the back end, whose keys a Go test checks. */
export function formatPhrase(phrase: Phrase): string {
  return t(phrase.key as "problem.unexpected", { replace: phrase.values });
}

type Form = "title" | "todo" | "doing" | "done" | "ask" | "button";

/** Puts an action into words, in one of its forms. A batch of several files has sentences of its own. */
export function formatAction({ verb, object, count, into, of, names }: Action, form: Form): string {
  const isBatch = !object && (verb === "move" || verb === "duplicate" || verb === "trash");
  if (verb === "run" && count) return `${t(`action.run.${form}`, { object })} · ${t("files.count", { count })}`;
  if (!isBatch || form === "title" || form === "button") return t(`action.${verb}.${form}`, { object });
  // A batch that was done in part says how many files it handled, however the call ended.
  if (of) return t(`action.${verb}.doneBatch`, { number: `${count}/${of} ` });
  if (into && verb !== "trash" && (form === "ask" || form === "done")) {
    return t(`batch.${verb}.${form}`, { files: count, folders: into });
  }
  const sentence = t(`action.${verb}.${form}Batch`, { number: count ? `${count} ` : "" });
  return names ? `${sentence} · ${names}` : sentence;
}

const sharingAVerb = ["write_document", "write_sheet", "edit_document", "read_app"] as const;

/** Names a tool so that it can be told from every other. */
export function formatTool(name: string | undefined, action: Action): string {
  const own = sharingAVerb.find((tool) => tool === name);
  return own ? t(`tool.${own}`) : formatAction(action, "title");
}

function scaleBytes(bytes: number): { value: number; unit: string } {
  if (bytes < 1e6) return { value: Math.ceil(bytes / 1e3), unit: "kilobyte" };
  if (bytes < 1e9) return { value: bytes / 1e6, unit: "megabyte" };
  return { value: bytes / 1e9, unit: "gigabyte" };
}

export function formatBytes(bytes: number): string {
  const { value, unit } = scaleBytes(bytes);
  return value.toLocaleString(i18next.language, { style: "unit", unit, maximumFractionDigits: value < 10 ? 1 : 0 });
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(dateLocale(), {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

export function formatDuration(millis: number): string {
  const seconds = millis / 1000;
  const [value, unit] = seconds < 90 ? [Math.max(seconds, 0.1), "second"] : [seconds / 60, "minute"];
  const maximumFractionDigits = seconds < 10 ? 1 : 0;
  return value.toLocaleString(i18next.language, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
}
