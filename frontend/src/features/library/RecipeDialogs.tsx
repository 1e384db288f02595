import { type ReactNode, useCallback, useEffect } from "react";
import { api, type ChatOptions, type RecipePreview } from "../../bridge/index";
import { t } from "../../locales/index";
import { closeRecipeDialog, showRecipeDialog, useRecipeDialog } from "../../state/recipes";
import { useLoaded } from "../../ui/async";
import { Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/ProblemNote";
import { Waiting } from "../../ui/Spinner";
import { LaunchDialog, ReviewDialog } from "../recipes/LaunchDialog";
import { RecipeEditor } from "../recipes/RecipeEditor";
import { ScheduleDialog, ScheduledDialog } from "../schedules/ScheduleDialog";

export function RecipeDialogs() {
  const shown = useRecipeDialog((state) => state.shown);
  if (!shown) return null;
  if (shown.kind === "edit") return <RecipeEditor {...shown} />;
  if (shown.kind === "draft") return <Drafting {...shown} />;
  if (shown.kind === "scheduled") return <ScheduledDialog id={shown.id} />;
  const { kind, ref, setup, values } = shown;
  return (
    <WithPreview key={`${kind} ${ref}`} recipe={ref} folder={setup?.folder ?? ""}>
      {(preview) => {
        const props = { preview, setup, values: values ?? preview.values };
        if (!preview.listed.trusted) return <ReviewDialog {...props} />;
        return shown.kind === "open" ? (
          <LaunchDialog {...props} />
        ) : (
          <ScheduleDialog {...props} listing={shown.listing} />
        );
      }}
    </WithPreview>
  );
}

function WithPreview({
  recipe,
  folder,
  children,
}: {
  recipe: string;
  folder: string;
  children(preview: RecipePreview): ReactNode;
}) {
  const shown = useRecipeDialog((state) => state.shown);
  // Accepting a recipe opens it again, so the preview is also reloaded whenever the dialog changes.
  const { value, problem } = useLoaded(useCallback(() => api.recipes.preview(recipe, folder), [recipe, folder, shown]));
  if (value) return children(value);
  return (
    problem && (
      <Dialog title={t("library.recipes")} onClose={closeRecipeDialog}>
        <ProblemNote problem={problem} open />
      </Dialog>
    )
  );
}

function Drafting({ chatId, setup }: { chatId: string; setup: ChatOptions }) {
  const { value: draft, problem } = useLoaded(useCallback(() => api.recipes.draft(chatId), [chatId]));
  useEffect(() => {
    if (draft) showRecipeDialog({ kind: "edit", draft, setup });
  }, [draft, setup]);
  return (
    <Dialog title={t("recipes.saveChat")} onClose={closeRecipeDialog}>
      {problem ? <ProblemNote problem={problem} /> : <Waiting>{t("recipes.drafting")}</Waiting>}
    </Dialog>
  );
}
