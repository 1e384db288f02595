import { Cpu, Folder, type LucideIcon, ShieldCheck } from "lucide-react";
import type { ComponentProps } from "react";
import { t } from "../../locales";
import { Button } from "../../ui/Button";

const icons = { folder: Folder, model: Cpu, mode: ShieldCheck };
// The mode must stay readable in a narrow window.
const shrinking = { folder: "min-w-0 shrink-3", model: "min-w-0", mode: "shrink-0" };

interface Props extends ComponentProps<"button"> {
  kind: keyof typeof icons;
  value: string;
  icon?: LucideIcon;
}

/** A button under the message box that shows one setting of the chat. */
export function Chip({ kind, value, icon = icons[kind], ...rest }: Props) {
  const label = t(`composer.${kind}`, { value });
  return (
    <Button small variant="quiet" icon={icon} aria-label={label} className={`max-w-52 ${shrinking[kind]}`} {...rest}>
      <span className="truncate">{value}</span>
    </Button>
  );
}
