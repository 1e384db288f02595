import { api, type Format } from "../../bridge";
import { t } from "../../locales";
import { toast, toastOnError } from "../../ui/Toasts";
import { baseName } from "./paths";

export function toastSaved(path: string): void {
  toast({
    text: t("files.saved", { name: baseName(path) }),
    action: { label: t("files.reveal"), run: () => toastOnError(api.files.reveal(path)) },
  });
}

export async function exportChat(id: string, format: Format): Promise<void> {
  const { path, unreadable } = await api.files.export(id, format);
  toastSaved(path);
  if (unreadable.length > 0) toast({ text: t("problem.keysUnreadable", { names: unreadable.join(", ") }) });
}
