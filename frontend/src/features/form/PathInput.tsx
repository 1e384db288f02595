import { File, Folder, X } from "lucide-react";
import { t } from "../../locales";
import { Button, IconButton } from "../../ui/Button";
import { usePathChooser } from "./usePathChooser";

interface Props {
  label: string;
  hint?: string;
  kind: "folder" | "folders" | "file" | "files";
  value: string[];
  onChange(value: string[]): void;
}

/** Folders or files, which are picked and never typed. */
export function PathInput({ label, hint, kind, value, onChange }: Props) {
  const several = kind === "folders" || kind === "files";
  const thing = kind === "file" || kind === "files" ? "file" : "folder";
  const Icon = thing === "file" ? File : Folder;
  const chooser = usePathChooser(
    (path) => onChange(several ? [...new Set([...value, path])] : [path]),
    thing === "file" ? [] : undefined,
  );
  return (
    <fieldset className="min-w-0 text-ui">
      <legend className="mb-1.5 font-medium wrap-anywhere">{label}</legend>
      <div className="flex flex-col items-start gap-1.5">
        {value.map((path) => (
          <div key={path} className="flex w-full items-center gap-2 rounded-lg bg-wash ps-3">
            <Icon aria-hidden size={16} className="shrink-0 text-muted" />
            <span className="min-w-0 flex-1 py-1.5 wrap-anywhere">{path}</span>
            <IconButton
              label={t("form.takeOut", { path })}
              icon={X}
              onClick={() => onChange(value.filter((other) => other !== path))}
            />
          </div>
        ))}
        {(several || value.length === 0) && (
          <Button small icon={Icon} onClick={() => chooser.choose("")}>
            {t(value.length > 0 ? `form.another.${thing}` : `form.choose.${thing}`)}
          </Button>
        )}
        {hint && <p className="text-sm text-muted">{hint}</p>}
      </div>
      {chooser.dialog}
    </fieldset>
  );
}
