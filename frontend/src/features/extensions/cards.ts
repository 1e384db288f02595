import { api, type Card } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useExtensionsVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";

/** The extensions, kept current. */
export function useCards() {
  return useLoaded(api.extensions.list, useExtensionsVersion());
}

export function cardTitle({ builtin, name }: Pick<Card, "builtin" | "name">): string {
  return builtin ? formatPhrase({ key: `builtin.${name}` }) : name;
}

/** Puts the name of a variable into words, as "Brave API key". A label that is a README's example of a path says so. */
export function humaniseLabel(label: string): string {
  if (/^authorization$/i.test(label)) return t("extensions.key");
  if (/^\S*[\\/]\S*$/.test(label)) return t("form.inPlaceOf", { example: label });
  if (!/^[A-Z\d_]+$/.test(label)) return label;
  const words = label.split("_").map((word) => (/^(API|ID|URL)$/.test(word) ? word : word.toLowerCase()));
  return words.join(" ").replace(/^./, (first) => first.toUpperCase());
}
