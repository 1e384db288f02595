import { Paperclip, X } from "lucide-react";
import { t } from "../../locales";
import { baseName } from "./paths";

interface Props {
  files: string[];
  className: string;
  onRemove?(file: string): void;
}

/** The files that go, or went, with a message. */
export function FileChips({ files, className, onRemove }: Props) {
  if (files.length === 0) return null;
  return (
    <ul aria-label={t("files.attached")} className={`flex max-h-24 flex-wrap gap-1.5 overflow-y-auto ${className}`}>
      {files.map((file, index) => (
        <li key={index} className="flex h-7 max-w-56 items-center gap-1.5 rounded-lg border bg-raised px-2 text-sm">
          <Paperclip aria-hidden size={13} className="shrink-0 text-muted" />
          <bdi className="truncate">{baseName(file)}</bdi>
          {onRemove && (
            <button
              type="button"
              aria-label={t("files.remove", { name: baseName(file) })}
              className="-me-1.5 rounded p-1 text-muted hover:text-ink"
              onClick={() => onRemove(file)}
            >
              <X aria-hidden size={14} />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
