import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./Spinner";

const variants = {
  primary: "bg-accent text-on-accent enabled:hover:opacity-90",
  plain: "border bg-raised enabled:hover:bg-sunken",
  quiet: "text-muted enabled:hover:bg-wash enabled:hover:text-ink data-popup-open:bg-wash",
};

const base = "inline-flex items-center justify-center rounded-lg transition-colors select-none disabled:opacity-50";

interface Props extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  icon?: LucideIcon;
  small?: boolean;
  busy?: boolean;
}

export function Button({ variant = "plain", icon: Icon, small, busy, className, children, ...rest }: Props) {
  return (
    <button
      type="button"
      {...rest}
      disabled={busy || rest.disabled}
      className={clsx(
        base,
        variants[variant],
        "font-medium whitespace-nowrap",
        small ? "h-8 gap-1.5 px-2.5 text-sm" : "h-9 gap-2 px-4 text-ui",
        className,
      )}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden size={16} className="shrink-0" />}
      {children}
    </button>
  );
}

interface IconProps extends ComponentProps<"button"> {
  label: string;
  icon: LucideIcon;
  variant?: keyof typeof variants;
}

export function IconButton({ label, icon: Icon, variant = "quiet", className, ...rest }: IconProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      className={clsx(base, variants[variant], "size-8 shrink-0", className)}
    >
      <Icon aria-hidden size={16} />
    </button>
  );
}
