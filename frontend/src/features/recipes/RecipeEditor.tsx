import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import {
  api,
  type ChatOptions,
  type Recipe,
  type RecipeInputType,
  type RecipeParameter,
  type RecipePreview,
} from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { closeRecipeDialog, editSchedule, showRecipeDialog } from "../../state/recipes";
import { useAction } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { Field, Select, TextField } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { DefaultAnswer } from "./DefaultAnswer";

const blank: Recipe = {
  version: "",
  title: "",
  description: "",
  instructions: "",
  prompt: "",
  settings: { provider: "", model: "", maxTurns: 0 },
  activities: [],
  author: { contact: "", metadata: "" },
  parameters: [],
  schema: "",
  subRecipes: [],
};

const types: RecipeInputType[] = ["string", "number", "date", "boolean", "select", "file"];
const linesOf = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

function tidied(form: Recipe): Recipe {
  const checks = linesOf(form.retry?.checks ?? []);
  return {
    ...form,
    description: form.description || form.title,
    activities: linesOf(form.activities),
    parameters: form.parameters.map((one) => ({ ...one, options: one.type === "select" ? linesOf(one.options) : [] })),
    retry: form.retry && checks.length > 0 ? { ...form.retry, checks } : undefined,
  };
}

export function RecipeEditor({
  preview,
  draft,
  setup,
}: {
  preview?: RecipePreview;
  draft?: Recipe;
  setup?: Partial<ChatOptions>;
}) {
  const ref = preview?.listed.ref ?? "";
  const [form, setForm] = useState(draft ?? preview?.source.shown ?? blank);
  // A form would lose the conditions in a recipe that has any.
  const [text, setText] = useState(preview && !preview.source.plain ? preview.source.text : undefined);
  const { run, problem } = useAction();
  const written = () => api.recipes.text(ref, tidied(form));
  async function save() {
    const saved = await api.recipes.save(ref, text ?? (await written()));
    if (saved !== ref) return showRecipeDialog({ kind: "open", ref: saved, setup });
    const schedules = await api.schedules.all();
    const outdated = schedules.find(({ schedule, answers }) => schedule.recipe === ref && answers.problem);
    if (!outdated) return closeRecipeDialog();
    navigate({ name: "library", section: "schedules" });
    editSchedule(outdated);
  }
  return (
    <FormDialog
      title={t(preview ? "recipes.edit" : "recipes.new")}
      verb={t("memory.save")}
      problem={problem ?? preview?.listed.problem}
      onSubmit={save}
      onClose={closeRecipeDialog}
    >
      {text === undefined ? (
        <RecipeForm
          form={form}
          onChange={(change) => setForm({ ...form, ...change })}
          onText={() => run(() => written().then(setText))}
        />
      ) : (
        <TextField dir="ltr" rows={16} label={t("recipes.whole")} value={text} onChange={setText} />
      )}
    </FormDialog>
  );
}

function RecipeForm({
  form,
  onChange,
  onText,
}: {
  form: Recipe;
  onChange(change: Partial<Recipe>): void;
  onText(): void;
}) {
  const { parameters, retry = { maxRetries: 2, checks: [], onFailure: "", timeout: 0, onFailureTimeout: 0 } } = form;
  const markOf = (key: string) => `{{ ${key} }}`;
  // A new question never takes the key of one that was removed, whose answer a schedule may hold.
  const usedNumbers = parameters.map(({ key }) => Number(/^answer_(\d+)$/.exec(key)?.[1] ?? 0));
  const lastNumber = useRef(Math.max(0, ...usedNumbers));
  function ask() {
    lastNumber.current++;
    const key = `answer_${lastNumber.current}`;
    const added: RecipeParameter = { key, type: "string", requirement: "required", description: "", options: [] };
    onChange({ parameters: [...parameters, added], prompt: `${form.prompt} ${markOf(key)}`.trim() });
  }
  const without = (key: string) => ({
    parameters: parameters.filter((one) => one.key !== key),
    prompt: form.prompt.replaceAll(markOf(key), ""),
    instructions: form.instructions.replaceAll(markOf(key), ""),
  });
  return (
    <>
      <Field
        autoFocus
        required
        dir="auto"
        label={t("recipes.name")}
        value={form.title}
        onChange={(title) => onChange({ title })}
      />
      <Field
        dir="auto"
        label={t("recipes.description")}
        value={form.description}
        onChange={(description) => onChange({ description })}
      />
      <TextField
        prose
        rows={5}
        label={t("recipes.prompt")}
        value={form.prompt}
        onChange={(prompt) => onChange({ prompt })}
      />
      {parameters.map((one, i) => (
        <Question
          key={one.key}
          parameter={one}
          mark={markOf(one.key)}
          onChange={(change) => onChange({ parameters: parameters.with(i, { ...one, ...change }) })}
          onRemove={() => onChange(without(one.key))}
        />
      ))}
      <div className="-mt-2">
        <Button small variant="quiet" icon={Plus} className="-ms-2.5" onClick={ask}>
          {t("recipes.ask")}
        </Button>
        <Disclosure summary={t("settings.advanced")}>
          <div className="mt-2 flex flex-col gap-4">
            <TextField
              prose
              rows={3}
              label={t("recipes.instructions")}
              value={form.instructions}
              onChange={(instructions) => onChange({ instructions })}
            />
            <TextField
              prose
              rows={2}
              label={t("recipes.activities")}
              value={form.activities.join("\n")}
              onChange={(lines) => onChange({ activities: lines.split("\n") })}
            />
            {!retry.checks.some((check) => check.includes("\n")) && (
              <TextField
                rows={2}
                label={t("recipes.checks")}
                hint={t("recipes.checksHint")}
                value={retry.checks.join("\n")}
                onChange={(lines) => onChange({ retry: { ...retry, checks: lines.split("\n") } })}
              />
            )}
            <TextField
              rows={2}
              label={t("recipes.schema")}
              value={form.schema}
              onChange={(schema) => onChange({ schema })}
            />
            <Button small className="self-start" onClick={onText}>
              {t("recipes.asText")}
            </Button>
          </div>
        </Disclosure>
      </div>
    </>
  );
}

interface QuestionProps {
  parameter: RecipeParameter;
  mark: string;
  onChange(change: Partial<RecipeParameter>): void;
  onRemove(): void;
}

function Question({ parameter, mark, onChange, onRemove }: QuestionProps) {
  const withDefault = (value: string) =>
    ({ default: value || undefined, requirement: value ? "optional" : "required" }) as const;
  return (
    <fieldset aria-label={mark} className="relative flex min-w-0 flex-col gap-3 rounded-xl border p-3">
      <Field
        required
        dir="auto"
        label={t("recipes.question", { mark })}
        value={parameter.description}
        onChange={(description) => onChange({ description })}
      />
      <div className="grid grid-cols-2 gap-3">
        <Select
          label={t("recipes.type")}
          value={parameter.type}
          options={types.map((value) => ({ value, label: t(`recipes.type.${value}`) }))}
          onChange={(type) => onChange({ type, ...withDefault("") })}
        />
        <DefaultAnswer parameter={parameter} onChange={(value) => onChange(withDefault(value))} />
      </div>
      {parameter.type === "select" && (
        <TextField
          prose
          rows={3}
          label={t("recipes.options")}
          value={parameter.options.join("\n")}
          onChange={(lines) => onChange({ options: lines.split("\n") })}
        />
      )}
      <IconButton
        label={t("form.takeOut", { path: mark })}
        icon={X}
        className="absolute inset-e-1 top-1"
        onClick={onRemove}
      />
    </fieldset>
  );
}
