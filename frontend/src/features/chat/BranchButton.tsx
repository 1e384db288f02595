import { Split } from "lucide-react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { setDraft } from "../../state/drafts";
import { navigate } from "../../state/navigation";
import { IconButton } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";
import { reattach } from "../files/reattach";

/** Opens a copy of the chat from before a message, with that message ready to be changed. */
export function BranchButton({ chatId, seq, prompt }: { chatId: string; seq: number; prompt: string }) {
  async function branch() {
    const attachments = await api.files.stageAttachments(chatId, seq);
    const { id } = await api.chats.branch(chatId, seq);
    setDraft(id, prompt);
    reattach(id, attachments);
    navigate({ name: "chat", id });
  }
  return (
    <IconButton
      label={t("chat.branch")}
      icon={Split}
      className="opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
      onClick={() => toastOnError(branch())}
    />
  );
}
