import { api, type Remedy, type Summary } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";
import { ModelPicker } from "../connect/ModelPicker";
import { manageUsage, usePlan } from "../connect/Plan";
import { useChatSettings } from "../connect/useChatSettings";
import { usePathChooser } from "../form/usePathChooser";
import { AccountButton } from "./AccountButton";
import { SettingsFileButton } from "./SettingsFileButton";

/** The button that mends a problem of a chat. Without a chat, the model is the one for new chats. */
export function RemedyButton({ remedy, chat }: { remedy: Remedy; chat?: Summary }) {
  const prefs = usePrefs();
  const { provider } = chat?.model ?? prefs.model;
  const { change, dialog } = useChatSettings(chat);
  const folders = usePathChooser((folder) => change({ folder }));
  const plan = usePlan();
  if (remedy === "settings") return <SettingsFileButton />;
  if (remedy === "model" || remedy === "account") {
    return (
      <>
        {remedy === "account" && <AccountButton provider={provider} />}
        {chat ? (
          <ModelPicker
            value={chat.model}
            onChange={(model) => change({ model })}
            trigger={<Button small>{t("remedy.model")}</Button>}
          />
        ) : (
          <Button small onClick={() => navigate({ name: "settings", section: "models" })}>
            {t("remedy.model")}
          </Button>
        )}
        {dialog}
      </>
    );
  }
  const actions = {
    key: () => navigate({ name: "settings", section: "models", connect: provider }),
    signIn: () => navigate({ name: "settings", section: "models", connect: plan?.id }),
    plan: () => manageUsage(plan),
    network: () => navigate({ name: "settings", section: "advanced" }),
    extensions: () => navigate({ name: "settings", section: "extensions" }),
    plugins: () => navigate({ name: "settings", section: "advanced", folder: chat?.folder }),
    recipes: () => navigate({ name: "library", section: "recipes", folder: chat?.folder }),
    limits: () => navigate({ name: "settings", section: "usage" }),
    backup: () => chat && toastOnError(api.chats.recover(chat.id)),
    folder: () => folders.choose(chat?.folder ?? ""),
  };
  return (
    <>
      <Button small onClick={actions[remedy]}>
        {t(`remedy.${remedy}`)}
      </Button>
      {folders.dialog}
    </>
  );
}
