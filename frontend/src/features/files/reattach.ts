import type { StagedAttachments } from "../../bridge";
import { t } from "../../locales";
import { attach } from "../../state/attachments";
import { toast } from "../../ui/Toasts";

/** Puts the files of an earlier message beside a chat's draft, and names any that are gone. */
export function reattach(chatId: string, { paths, missing }: StagedAttachments): void {
  attach(chatId, paths);
  if (missing.length > 0) toast({ text: t("files.notKept", { names: missing.join(", ") }) });
}
