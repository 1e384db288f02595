import type { RecipeParameter } from "../../bridge";
import { t } from "../../locales";
import { Field, Select } from "../../ui/Field";
import { NumberField } from "../../ui/NumberField";

interface Props {
  parameter: RecipeParameter;
  onChange(value: string): void;
}

/** The answer that a question has unless it is given another, entered as that kind of answer is. */
export function DefaultAnswer({ parameter: { type, options, default: value = "" }, onChange }: Props) {
  const label = t("recipes.default");
  if (type === "file") return null;
  if (type === "number") return <NumberField label={label} value={value} onChange={onChange} />;
  if (type !== "boolean" && type !== "select") {
    // A field for dates would hide what a recipe from elsewhere has in its place.
    const isDate = type === "date" && /^(\d+-\d\d-\d\d)?$/.test(value);
    return <Field dir="auto" type={isDate ? "date" : "text"} label={label} value={value} onChange={onChange} />;
  }
  const choices = new Map([["", t("recipes.noDefault") as string]]);
  if (type === "boolean") choices.set("true", t("facts.yes")).set("false", t("facts.no"));
  for (const option of [...(type === "select" ? options.map((line) => line.trim()) : []), value]) {
    if (!choices.has(option)) choices.set(option, option);
  }
  return (
    <Select
      label={label}
      value={value}
      options={[...choices].map(([choice, said]) => ({ value: choice, label: said }))}
      onChange={onChange}
    />
  );
}
