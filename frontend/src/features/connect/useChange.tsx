import { useState } from "react";
import { api, type SettingsChange, type Summary } from "../../bridge/index";
import { t } from "../../locales/index";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { attempt } from "../../ui/Toasts";

/** Changes a chat's settings, and asks first if that would take its text off this computer. */
export function useChange(chat: Summary | undefined) {
  const [leaving, setLeaving] = useState<{ change: SettingsChange; host: string }>();
  async function tryChange(change: SettingsChange) {
    if (!chat) return;
    const host = change.model && (await api.models.destination(change.model));
    if (host && !(await api.models.destination(chat.model))) setLeaving({ change, host });
    else await api.chats.change(chat.id, change);
  }
  const dialog = chat && leaving && (
    <ConfirmDialog
      title={t("leaving.title", { host: leaving.host })}
      text={t("leaving.about")}
      verb={t("leaving.verb")}
      onConfirm={() => api.chats.change(chat.id, leaving.change)}
      onClose={() => setLeaving(undefined)}
    />
  );
  return { change: (change: SettingsChange) => attempt(tryChange(change)), dialog };
}
