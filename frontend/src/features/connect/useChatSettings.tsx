import { useState } from "react";
import { api, type SettingsChange, type Summary } from "../../bridge/index";
import { t } from "../../locales/index";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { toastOnError } from "../../ui/Toasts";

/** Changes a chat's settings, and asks first if that would take its text off this computer. */
export function useChatSettings(chat: Summary | undefined) {
  const [unconfirmed, setUnconfirmed] = useState<{ change: SettingsChange; host: string }>();
  async function tryChange(change: SettingsChange) {
    if (!chat) return;
    const host = change.model && (await api.models.destination(change.model));
    if (host && !(await api.models.destination(chat.model))) setUnconfirmed({ change, host });
    else await api.chats.change(chat.id, change);
  }
  const dialog = chat && unconfirmed && (
    <ConfirmDialog
      title={t("leaving.title", { host: unconfirmed.host })}
      text={t("leaving.about")}
      verb={t("leaving.verb")}
      onConfirm={() => api.chats.change(chat.id, unconfirmed.change)}
      onClose={() => setUnconfirmed(undefined)}
    />
  );
  return { change: (change: SettingsChange) => toastOnError(tryChange(change)), dialog };
}
