import { create } from "zustand";
import { api, type Query } from "../bridge";
import { t } from "../locales";
import { toast } from "../ui/Toasts";
import { attach, shownDraft } from "./attachments";
import { isRecipeLink, recipeEndings, showRecipeDialog } from "./recipes";
import { isShareLink, useSharing } from "./sharing";

export const bundleEndings = [".mcpb", ".dxt"];

/** The links and bundles that have come from outside, and wait to be looked at. */
export const useArrivals = create<{ waiting: Query[] }>(() => ({ waiting: [] }));

function arrive(arrived: Query[]): void {
  for (const where of arrived) {
    if (isRecipeLink(where.text)) showRecipeDialog({ kind: "open", ref: where.text });
    else if (isShareLink(where.text)) useSharing.setState({ link: where.text });
    else useArrivals.setState(({ waiting }) => ({ waiting: [...waiting, where] }));
  }
}

export async function fetchArrivals(): Promise<void> {
  arrive(await api.proposals.arrived());
}

function hasEnding(path: string, endings: string[]): boolean {
  return endings.some((ending) => path.toLowerCase().endsWith(ending));
}

/** Offers dropped bundles, and attaches other files to the message. With no message box on screen, a recipe opens. */
export function takeDropped(paths: string[]): void {
  const bundles = paths.filter((path) => hasEnding(path, bundleEndings));
  const others = paths.filter((path) => !bundles.includes(path));
  const key = shownDraft();
  const recipe = others.find((path) => hasEnding(path, recipeEndings));
  if (key) attach(key, others);
  else if (recipe) showRecipeDialog({ kind: "open", ref: recipe });
  else if (bundles.length === 0) toast({ text: t("extensions.notDroppable") });
  arrive(bundles.map((text) => ({ place: "bundle", text })));
}
