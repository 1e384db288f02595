import type { Input } from "../../bridge";
import { t } from "../../locales";
import { Field } from "../../ui/Field";
import { NumberField } from "../../ui/NumberField";
import { Switch } from "../../ui/Switch";
import { PathInput } from "./PathInput";

// Radio buttons are drawn here, because WebKit draws its own in white even in the dark theme.
const radio = "size-4 appearance-none rounded-full border border-edge checked:border-5 checked:border-accent";

interface Props {
  input: Input;
  /** Set for a key that has a value already, which is not shown. */
  given?: boolean;
  value: string[];
  onChange(value: string[]): void;
}

/** One field of an extension's form. The browser checks its limits before the form is sent. */
export function FormInput({ input, given, value, onChange }: Props) {
  const { kind, required, hint } = input;
  const label =
    required || given || kind === "switch" ? input.label : t("elicitation.optional", { label: input.label });
  const placeholder = given ? t("extensions.keyGiven") : undefined;
  if (kind === "one" || kind === "several")
    return <Choice input={{ ...input, label }} value={value} onChange={onChange} />;
  if (kind === "folder" || kind === "folders" || kind === "file" || kind === "files")
    return <PathInput kind={kind} label={label} hint={hint} value={value} onChange={onChange} />;
  if (kind === "switch") {
    return (
      <div className="flex items-center justify-between gap-4 text-ui font-medium">
        <span>
          {label}
          <span className="block text-sm font-normal text-muted">{hint}</span>
        </span>
        <Switch label={label} checked={value[0] === "true"} onChange={(on) => onChange([`${on}`])} />
      </div>
    );
  }
  if (kind === "number" || kind === "integer") {
    return (
      <NumberField
        label={label}
        hint={hint}
        required={required}
        placeholder={placeholder}
        whole={kind === "integer"}
        min={input.min}
        max={input.max}
        value={value[0] ?? ""}
        onChange={(plain) => onChange([plain])}
      />
    );
  }
  return (
    <Field
      label={label}
      hint={hint}
      required={required}
      type={kind === "secret" ? "password" : kind}
      placeholder={placeholder}
      minLength={input.minLength}
      maxLength={input.maxLength}
      value={value[0] ?? ""}
      onChange={(text) => onChange([text])}
    />
  );
}

function Choice({ input: { name, kind, label, hint, required, choices }, value, onChange }: Props) {
  function toggle(picked: string) {
    const others = kind === "one" ? [] : value.filter((other) => other !== picked);
    onChange(kind === "several" && value.includes(picked) ? others : [...others, picked]);
  }
  return (
    <fieldset className="min-w-0 text-ui">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="flex flex-wrap gap-x-5 gap-y-1">
        {choices.map((choice) => (
          <label key={choice.value} className="flex items-center gap-2">
            <input
              type={kind === "one" ? "radio" : "checkbox"}
              name={name}
              className={kind === "one" ? radio : "size-4 accent-accent"}
              required={required && value.length === 0}
              checked={value.includes(choice.value)}
              onChange={() => toggle(choice.value)}
            />
            {choice.label}
          </label>
        ))}
      </div>
      {hint && <p className="mt-1.5 text-sm text-muted">{hint}</p>}
    </fieldset>
  );
}
