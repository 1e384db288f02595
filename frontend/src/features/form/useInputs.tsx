import { useState } from "react";
import type { Input } from "../../bridge";
import { FormInput } from "./FormInput";

/** The fields of a form, and what has been entered. `given` names the keys that are filled in without being shown. */
export function useInputs(inputs: Input[], given: string[] = []) {
  const [values, setValues] = useState(() =>
    Object.fromEntries(
      inputs.map((input) => [input.name, input.kind === "switch" ? [input.default[0] ?? "false"] : input.default]),
    ),
  );
  const fields = inputs.map((input) => (
    <FormInput
      key={input.name}
      input={input}
      given={given.includes(input.name)}
      value={values[input.name] ?? []}
      onChange={(value) => setValues((now) => ({ ...now, [input.name]: value }))}
    />
  ));
  return { values, fields };
}
