import { useState } from "react";
import type { ChatOptions, Input, InputKind, RecipeInputType, RecipeParameter, RecipePreview } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import type { Values } from "../../state/recipes";
import { Chip } from "../composer/Chip";
import { FolderPicker } from "../composer/FolderPicker";
import { ModePicker } from "../composer/ModePicker";
import { ModelPicker } from "../connect/ModelPicker";
import { useInputs } from "../form/useInputs";

export interface LaunchProps {
  preview: RecipePreview;
  setup?: Partial<ChatOptions>;
  values: Values;
}

const kinds: Record<RecipeInputType, InputKind> = {
  string: "text",
  number: "number",
  boolean: "switch",
  date: "date",
  select: "one",
  file: "file",
};

function inputOf({ key, type, description, options, default: defaultValue }: RecipeParameter, given?: string): Input {
  const wanted = given ?? defaultValue ?? "";
  // A switch or a choice cannot show any other value, and what is sent must be what is shown.
  const possible = type === "boolean" ? ["true", "false"] : options;
  const isChoice = type === "boolean" || (type === "select" && options.length > 0);
  const value = isChoice && !possible.includes(wanted) ? "" : wanted;
  return {
    name: key,
    kind: kinds[type],
    label: description || key,
    hint: "",
    required: defaultValue !== "",
    default: value ? [value] : [],
    choices: options.map((option) => ({ label: option, value: option })),
  };
}

/** What a recipe asks for, and where and how it is to work. */
export function useLaunch({ preview, setup: given, values: filled }: LaunchProps) {
  const { model, mode } = usePrefs();
  const [setup, setSetup] = useState<ChatOptions>({ folder: "", model, mode, ...given });
  const inputs = useInputs(preview.source.shown.parameters.map((one) => inputOf(one, filled[one.key])));
  const values = Object.fromEntries(
    Object.entries(inputs.values).flatMap(([key, [value]]) => (value ? [[key, value]] : [])),
  );
  const fields = (
    <>
      {inputs.fields}
      <div className="-ms-2 flex items-center">
        <FolderPicker folder={setup.folder} isNew onChange={(folder) => setSetup({ ...setup, folder })} />
        <ModelPicker
          value={setup.model}
          onChange={(picked) => setSetup({ ...setup, model: picked })}
          trigger={<Chip kind="model" value={setup.model.name || t("models.none")} />}
        />
        <ModePicker mode={setup.mode} onChange={(picked) => setSetup({ ...setup, mode: picked })} />
      </div>
    </>
  );
  return { setup, values, fields };
}
