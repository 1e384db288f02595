import type { MouseEvent, ReactNode } from "react";
import { inWindow, isLink, openLink } from "../bridge";
import { toastOnError } from "./Toasts";

/** A link that opens in the browser. An address of any other kind stays plain text. */
export function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (!isLink(href)) return <span>{children}</span>;
  // In the window, the other buttons' own behaviour would load the link in place of the app.
  const preventInWindow = (event: MouseEvent) => inWindow() && event.preventDefault();
  return (
    <a
      href={href}
      title={href}
      className="text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent"
      onAuxClick={preventInWindow}
      onContextMenu={preventInWindow}
      onClick={(event) => {
        event.preventDefault();
        toastOnError(openLink(href));
      }}
    >
      {children}
    </a>
  );
}
