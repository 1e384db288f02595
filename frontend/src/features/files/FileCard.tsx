import { FileText, FolderOpen } from "lucide-react";
import { useCallback } from "react";
import { api } from "../../bridge";
import { formatBytes, t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";
import { baseName } from "./paths";

// Only these kinds of file get an Open button, since opening any other kind could run it.
const documents = /\.(docx|xlsx|pptx|pdf|odt|ods|txt|md|csv|png|jpe?g|gif|webp|zip|eml)$/i;

/** Takes the marks out of a file's Markdown, with a sheet's name, column letters and row numbers. */
function firstWords(markdown: string): string {
  const content = markdown.startsWith("## Sheet: ")
    ? markdown.replace(/^.*\s+.*/, "").replace(/^\| \d+ /gm, "")
    : markdown;
  return content
    .replace(/^\[Page (header|footer)\].*/ms, "")
    .replace(/^\[.*\]$|^[-|: ]+$|[#*]/gm, "")
    .replace(/[\s|]*\|[\s|]*/g, " · ")
    .replace(/^[\s·]+/, "");
}

/** A file that Gander has made, with its first lines. One that is no longer there shows nothing. */
export function FileCard({ path }: { path: string }) {
  const { value: preview } = useLoaded(useCallback(() => api.files.preview(path), [path]));
  if (!preview) return null;
  const name = baseName(path);
  return (
    <fieldset aria-label={name} className="flex min-w-0 items-center gap-3 rounded-xl border bg-raised p-2.5 text-ui">
      {preview.picture ? (
        <img src={preview.picture} alt="" className="size-12 shrink-0 rounded-lg border object-cover" />
      ) : (
        <FileText aria-hidden className="size-12 shrink-0 rounded-lg bg-wash p-3 text-accent" />
      )}
      <div className="min-w-0 flex-1">
        <p className="flex items-baseline gap-2">
          <bdi className="truncate font-medium">{name}</bdi>
          <span className="shrink-0 text-xs text-muted">{formatBytes(preview.bytes)}</span>
        </p>
        <p dir="auto" className="line-clamp-2 text-xs text-muted wrap-anywhere">
          {firstWords(preview.text)}
        </p>
      </div>
      {documents.test(name) && (
        <Button small onClick={() => toastOnError(api.desktop.openFile(path))}>
          {t("files.open")}
        </Button>
      )}
      <IconButton label={t("files.reveal")} icon={FolderOpen} onClick={() => toastOnError(api.files.reveal(path))} />
    </fieldset>
  );
}
