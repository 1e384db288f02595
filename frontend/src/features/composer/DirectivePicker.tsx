import { ListOrdered, type LucideIcon, Repeat, Target, WandSparkles } from "lucide-react";
import { t } from "../../locales";
import { composerBox } from "../../state/drafts";
import { IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";

export const directives = ["plan", "goal", "grind"] as const;
type Directive = (typeof directives)[number];

const directiveIcons: Record<Directive, LucideIcon> = { plan: ListOrdered, goal: Target, grind: Repeat };

const command = new RegExp(`^/(${directives.join("|")})\\s+`, "i");

export function directiveOf(text: string): Directive | undefined {
  return directives.find((directive) => directive === command.exec(text)?.[1]?.toLowerCase());
}

/** Puts a command at the start of the message, or takes it off again. */
export function DirectivePicker({ text, onChange }: { text: string; onChange(text: string): void }) {
  const current = directiveOf(text);
  return (
    <Menu side="top" finalFocus={composerBox} trigger={<IconButton label={t("aim.menu")} icon={WandSparkles} />}>
      {directives.map((directive) => (
        <MenuItem
          key={directive}
          icon={directiveIcons[directive]}
          label={t(`command.${directive}`)}
          hint={t(`command.${directive}.about`)}
          checked={directive === current}
          onClick={() => onChange((directive === current ? "" : `/${directive} `) + text.replace(command, ""))}
        />
      ))}
    </Menu>
  );
}
