import { create } from "zustand";
import type { ChatOptions, Recipe, RecipePreview, ScheduleListing } from "../bridge";

export type Values = Record<string, string>;

/** The dialog about a recipe or its schedule that is open, over whatever page. */
export type RecipeDialog =
  | { kind: "open"; ref: string; setup?: Partial<ChatOptions>; values?: Values }
  | { kind: "edit"; preview?: RecipePreview; draft?: Recipe; setup?: Partial<ChatOptions> }
  | { kind: "draft"; chatId: string; setup: ChatOptions }
  | { kind: "schedule"; ref: string; setup?: Partial<ChatOptions>; values?: Values; listing?: ScheduleListing }
  | { kind: "scheduled"; id: string };

export const useRecipeDialog = create<{ shown?: RecipeDialog }>(() => ({}));

export function showRecipeDialog(shown: RecipeDialog): void {
  useRecipeDialog.setState({ shown });
}

/** Opens a schedule with those of its answers that still hold. */
export function editSchedule(listing: ScheduleListing): void {
  const { recipe, folder, model, mode } = listing.schedule;
  const { values } = listing.answers;
  showRecipeDialog({ kind: "schedule", ref: recipe, values, setup: { folder, model, mode }, listing });
}

export function closeRecipeDialog(): void {
  useRecipeDialog.setState({ shown: undefined });
}

export const recipeEndings = [".yaml", ".yml", ".json"];

export function isRecipeLink(text: string): boolean {
  return /^\s*(gander|goose):\/\/(recipe|bot)\b/i.test(text);
}
