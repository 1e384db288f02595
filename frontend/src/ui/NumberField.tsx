import { type FormEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { type Bounds, formatNumber, parseNumber } from "../locales/numbers";
import { Field } from "./Field";

interface NumberProps extends Bounds {
  /** A plain number such as "1234.5", or "" for none. */
  value: string;
  /** Is called with "" while the text is not a number. The form cannot be sent until it is one, or is empty. */
  onChange(value: string): void;
}

/**
 * Returns the props with which an input takes a number in the user's language.
 * Once the input has kept its form from being sent, `error` says why.
 */
export function useNumberInput({ value, onChange, min, max, whole }: NumberProps) {
  const ref = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; value: string }>();
  const [refused, setRefused] = useState(false);
  // A value that has been set from outside takes the place of what was typed.
  const text = typed?.value === value ? typed.text : formatNumber(value);
  const { error } = parseNumber(text, { min, max, whole });
  useEffect(() => ref.current?.setCustomValidity(error ?? ""), [error]);

  function change(next: string) {
    const { plain = "" } = parseNumber(next, { min, max, whole });
    setTyped({ text: next, value: plain });
    setRefused(false);
    onChange(plain);
  }
  function refuse(event: FormEvent<HTMLInputElement>) {
    if (!error) return;
    // The browser's own bubble fades before a long sentence is read.
    event.preventDefault();
    event.currentTarget.focus();
    setRefused(true);
  }
  // On leaving the field, the number is formatted again, which shows the user how it was read.
  function leave() {
    if (!error) setTyped(undefined);
  }

  const shown = refused && error;
  return {
    input: {
      ref,
      inputMode: whole ? ("numeric" as const) : ("decimal" as const),
      value: text,
      "aria-invalid": Boolean(shown),
      onChange: change,
      onInvalid: refuse,
      onBlur: leave,
    },
    error: shown && (
      <span role="alert" className="text-danger">
        {shown}
      </span>
    ),
  };
}

interface Props extends NumberProps {
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  required?: boolean;
}

/** A field for a number, which is typed as the user's language writes it. */
export function NumberField({ label, hint, placeholder, required, ...number }: Props) {
  const { input, error } = useNumberInput(number);
  return <Field label={label} hint={error || hint} placeholder={placeholder} required={required} {...input} />;
}
