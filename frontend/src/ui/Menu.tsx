import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

export const popupStyle = "rounded-xl border bg-raised shadow-float outline-none motion-safe:animate-rise";

interface Props {
  trigger: ReactElement;
  side?: "top" | "bottom";
  /** Where the focus goes afterwards, if not back to the trigger. */
  finalFocus?(): HTMLElement | null;
  children: ReactNode;
}

export function Menu({ trigger, side = "bottom", finalFocus, children }: Props) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align="start" sideOffset={6} collisionPadding={12}>
          <Base.Popup
            finalFocus={finalFocus}
            className={`${popupStyle} max-h-(--available-height) max-w-88 min-w-40 overflow-y-auto p-1`}
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface ItemProps {
  icon: LucideIcon;
  label: string;
  hint?: string;
  /** Set for the items of a choice. */
  checked?: boolean;
  /** Set for an item that is checked on its own, and leaves the menu open. */
  independent?: boolean;
  onClick(): void;
}

export function MenuItem({ icon: Icon, label, hint, checked, independent, onClick }: ItemProps) {
  return (
    <Base.Item
      onClick={onClick}
      closeOnClick={!independent}
      {...(checked !== undefined && {
        role: independent ? "menuitemcheckbox" : "menuitemradio",
        "aria-checked": checked,
      })}
      className="flex gap-2.5 rounded-lg px-2.5 py-2 text-ui outline-none select-none data-highlighted:bg-wash"
    >
      <Icon aria-hidden size={16} className="mt-0.5 shrink-0 text-muted" />
      <span className="min-w-0 flex-1 wrap-anywhere">
        {label}
        {hint && <span className="block text-sm text-muted">{hint}</span>}
      </span>
      {checked !== undefined && (
        <Check aria-hidden size={16} className={`mt-0.5 shrink-0 text-accent ${checked ? "" : "invisible"}`} />
      )}
    </Base.Item>
  );
}
