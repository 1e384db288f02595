import { Circle, CircleCheck } from "lucide-react";
import type { Todo } from "../../bridge";
import { t } from "../../locales";

/** What the model means to do, and how far it has got. */
export function Checklist({ items }: { items: Todo[] }) {
  return (
    <ul aria-label={t("checklist.title")} className="flex flex-col gap-1.5 rounded-xl border px-4 py-3 text-ui">
      {items.map(({ text, done }) => {
        const Icon = done ? CircleCheck : Circle;
        return (
          <li key={text} className={`flex gap-2 ${done ? "text-muted" : ""}`}>
            <Icon
              role="img"
              aria-label={t(done ? "checklist.done" : "checklist.open")}
              size={16}
              className={`mt-0.5 shrink-0 ${done ? "text-accent" : "text-muted"}`}
            />
            <span dir="auto" className="min-w-0 wrap-anywhere">
              {text}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
