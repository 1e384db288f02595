import { LoaderCircle } from "lucide-react";

export function Spinner() {
  return <LoaderCircle aria-hidden size={16} className="shrink-0 motion-safe:animate-spin" />;
}

/** Says what is being waited for, in a line that a screen reader announces. */
export function Busy({ children }: { children: string }) {
  return (
    <p role="status" className="flex min-h-8 items-center gap-2 text-ui text-muted">
      <Spinner />
      {children}
    </p>
  );
}

/** Says what is being waited for, without announcing it. */
export function Waiting({ children }: { children: string }) {
  return (
    <p className="flex items-center gap-2 text-ui text-muted">
      <Spinner />
      {children}
    </p>
  );
}
