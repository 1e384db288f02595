import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { isComposing } from "./keys";

interface InputProps extends Omit<ComponentProps<"input">, "onChange"> {
  onChange(value: string): void;
}

export function Input({ onChange, onKeyDown, className, ...rest }: InputProps) {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      {...rest}
      className={clsx(
        "h-9 w-full min-w-0 rounded-lg border border-edge bg-raised px-3 text-ui -outline-offset-1",
        className,
      )}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (!isComposing(event)) return onKeyDown?.(event);
        // In an input method, Enter picks a word and must not submit the form.
        if (event.key === "Enter") event.preventDefault();
      }}
    />
  );
}

interface LabelProps {
  label: string;
  hint?: ReactNode;
}

function Labelled({ label, hint, children }: LabelProps & { children(ids: { id: string }): ReactNode }) {
  const id = useId();
  const ids = { id, "aria-describedby": hint ? `${id}-hint` : undefined };
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="text-ui font-medium wrap-anywhere">
        {label}
      </label>
      {children(ids)}
      {hint && (
        <p id={`${id}-hint`} className="text-sm text-muted wrap-anywhere">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, ...input }: InputProps & LabelProps) {
  return (
    <Labelled label={label} hint={hint}>
      {(ids) => <Input {...ids} {...input} />}
    </Labelled>
  );
}

type TextProps = { prose?: boolean } & LabelProps &
  Omit<ComponentProps<"textarea">, "onChange"> &
  Pick<InputProps, "onChange">;

/** Several lines, shown to the letter unless they are prose. */
export function TextField({ label, hint, prose, onChange, ...rest }: TextProps) {
  return (
    <Labelled label={label} hint={hint}>
      {(ids) => (
        <textarea
          spellCheck={Boolean(prose)}
          autoCapitalize="off"
          dir={prose ? "auto" : undefined}
          {...ids}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
          className={clsx(
            prose ? "text-ui" : "verbatim",
            "resize-none rounded-lg border border-edge bg-raised px-3 py-2 -outline-offset-1",
          )}
        />
      )}
    </Labelled>
  );
}

export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit(): void }) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        // React would otherwise also submit an outer form that has opened this form's dialog.
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}

interface SelectProps<T extends string> extends LabelProps {
  value: T;
  options: { value: T; label: string }[];
  onChange(value: T): void;
}

export function Select<T extends string>({ label, hint, value, options, onChange }: SelectProps<T>) {
  return (
    <Labelled label={label} hint={hint}>
      {(ids) => (
        <div className="relative">
          <select
            {...ids}
            value={value}
            onChange={(event) => onChange(event.target.value as T)}
            className="h-9 w-full appearance-none truncate rounded-lg border border-edge bg-raised ps-3 pe-8 text-ui -outline-offset-1"
          >
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </select>
          <ChevronDown aria-hidden size={16} className="pointer-events-none absolute inset-e-2.5 top-2.5 text-muted" />
        </div>
      )}
    </Labelled>
  );
}
