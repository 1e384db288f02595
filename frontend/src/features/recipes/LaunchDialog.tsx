import { CalendarClock } from "lucide-react";
import { api, type RecipePreview, type RecipeSource } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { closeRecipeDialog, showRecipeDialog } from "../../state/recipes";
import { Button } from "../../ui/Button";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { EffectLine } from "../../ui/EffectLine";
import { FormDialog } from "../../ui/FormDialog";
import { type LaunchProps, useLaunch } from "./useLaunch";

export function LaunchDialog(props: LaunchProps) {
  const { ref, title, description } = props.preview.listed;
  const { setup, values, fields } = useLaunch(props);
  async function start() {
    const { id } = await api.recipes.launch(ref, values, setup);
    closeRecipeDialog();
    navigate({ name: "chat", id });
  }
  const schedule = (
    <Button icon={CalendarClock} onClick={() => showRecipeDialog({ kind: "schedule", ref, setup, values })}>
      {t("schedules.add")}
    </Button>
  );
  return (
    <FormDialog
      title={title}
      verb={t("recipes.start")}
      extraButton={schedule}
      onSubmit={start}
      onClose={closeRecipeDialog}
    >
      <div className="text-ui">
        <p dir="auto">{description}</p>
        <Disclosure summary={t("recipes.does")}>
          <Contents preview={props.preview} />
        </Disclosure>
      </div>
      {fields}
    </FormDialog>
  );
}

/** Shows the whole of a recipe from outside. Accepting it adds it to the library, and does not run it. */
export function ReviewDialog({ preview, setup, values }: LaunchProps) {
  async function accept() {
    const ref = await api.recipes.accept(preview.listed.ref, setup?.folder ?? "", preview.source.digest);
    showRecipeDialog({ kind: "open", ref, setup, values });
  }
  return (
    <FormDialog
      guarded
      title={preview.listed.title}
      verb={t("recipes.accept")}
      onSubmit={accept}
      onClose={closeRecipeDialog}
    >
      <p className="text-ui">{t("recipes.fromOutside")}</p>
      <Contents preview={preview} />
    </FormDialog>
  );
}

function Contents({ preview: { source, runs } }: { preview: RecipePreview }) {
  return (
    <div className="flex flex-col gap-3 text-ui">
      {runs.length > 0 && (
        <div className="flex flex-col gap-1.5">
          <EffectLine text={t("recipes.runs")} grave />
          <Raw>{runs.join("\n")}</Raw>
        </div>
      )}
      <RecipeText source={source} />
    </div>
  );
}

function RecipeText({ source: { shown, plain, text, subs, includes } }: { source: RecipeSource }) {
  const { provider, model } = shown.settings;
  const said = [shown.instructions, shown.prompt, ...shown.activities].filter(Boolean).join("\n\n");
  return (
    <>
      {model && <EffectLine text={t("recipes.model", { name: `${provider} ${model}`.trim() })} />}
      <h3 className="font-medium">{t("recipes.says", { title: shown.title })}</h3>
      {/* If a recipe has conditions, only its source shows all that it could say. */}
      {plain ? (
        <>
          <p dir="auto" className="rounded-lg bg-wash px-3 py-2 whitespace-pre-wrap wrap-anywhere">
            {said}
          </p>
          <Disclosure summary={t("recipes.whole")}>
            <Raw>{text}</Raw>
          </Disclosure>
        </>
      ) : (
        <Raw>{[text, ...Object.entries(includes).map(([name, content]) => `# ${name}\n${content}`)].join("\n\n")}</Raw>
      )}
      {subs.map((sub) => (
        <RecipeText key={sub.path} source={sub} />
      ))}
    </>
  );
}
