import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { t } from "../locales";
import { IconButton } from "./Button";
import { useArmed } from "./useArmed";

interface Props {
  title: string;
  /**
   * Set for a dialog that appears by itself.
   * It focuses no field and takes no click at first, so nothing is accepted by accident.
   */
  guarded?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, guarded, onClose, children }: Props) {
  const popup = useRef<HTMLDivElement>(null);
  const armed = useArmed();
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 bg-scrim" />
        <Base.Viewport className="fixed inset-0 flex items-center justify-center p-6">
          <Base.Popup
            ref={popup}
            initialFocus={guarded ? popup : undefined}
            className="relative max-h-full w-128 overflow-y-auto rounded-2xl border bg-canvas p-6 shadow-float outline-none motion-safe:animate-rise"
          >
            <Base.Title className="mb-4 pe-8 text-lg font-semibold wrap-anywhere">{title}</Base.Title>
            <div inert={guarded && !armed}>{children}</div>
            <Base.Close render={<IconButton label={t("close")} icon={X} className="absolute inset-e-4 top-5" />} />
          </Base.Popup>
        </Base.Viewport>
      </Base.Portal>
    </Base.Root>
  );
}

export function Actions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap justify-end gap-2 pt-2">{children}</div>;
}
