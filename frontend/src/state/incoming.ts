import { create } from "zustand";
import { api, type Query } from "../bridge";
import { t } from "../locales";
import { toast } from "../ui/Toasts";
import { attach, visibleDraftKey } from "./attachments";
import { isRecipeLink, recipeEndings, showRecipeDialog } from "./recipes";
import { isShareLink, useSharing } from "./sharing";

export const bundleEndings = [".mcpb", ".dxt"];

/** The links and bundles that have come from outside, and wait to be looked at. */
export const useIncoming = create<{ waiting: Query[] }>(() => ({ waiting: [] }));

function handleIncoming(arrived: Query[]): void {
  for (const query of arrived) {
    if (isRecipeLink(query.text)) showRecipeDialog({ kind: "open", ref: query.text });
    else if (isShareLink(query.text)) useSharing.setState({ link: query.text });
    else useIncoming.setState(({ waiting }) => ({ waiting: [...waiting, query] }));
  }
}

export async function fetchIncoming(): Promise<void> {
  handleIncoming(await api.proposals.takeOpened());
}

function hasEnding(path: string, endings: string[]): boolean {
  return endings.some((ending) => path.toLowerCase().endsWith(ending));
}

/** Offers dropped bundles, and attaches other files to the message. With no message box on screen, a recipe opens. */
export function handleDroppedFiles(paths: string[]): void {
  const bundles = paths.filter((path) => hasEnding(path, bundleEndings));
  const others = paths.filter((path) => !bundles.includes(path));
  const key = visibleDraftKey();
  const recipe = others.find((path) => hasEnding(path, recipeEndings));
  if (key) attach(key, others);
  else if (recipe) showRecipeDialog({ kind: "open", ref: recipe });
  else if (bundles.length === 0) toast({ text: t("extensions.notDroppable") });
  handleIncoming(bundles.map((text) => ({ place: "bundle", text })));
}
