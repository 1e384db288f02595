// These are the parts of a dialog that is docked above the composer, such as a request.

import type { ReactNode } from "react";

export function DockedBody({ children }: { children: ReactNode }) {
  return <div className="flex max-h-96 min-h-0 flex-col gap-4 overflow-y-auto px-5 pb-4">{children}</div>;
}

export function DockedFooter({ note, children }: { note: string; children: ReactNode }) {
  return (
    <div className="flex shrink-0 items-center gap-2 border-t px-5 py-3">
      <p className="me-2 flex-1 text-sm text-muted">{note}</p>
      {children}
    </div>
  );
}
