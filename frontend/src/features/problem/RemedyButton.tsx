import { api, type Remedy, type Summary } from "../../bridge";
import { t } from "../../locales";
import { go } from "../../state/navigation";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { attempt } from "../../ui/Toasts";
import { ModelPicker } from "../connect/ModelPicker";
import { manageUsage, usePlan } from "../connect/Plan";
import { useChange } from "../connect/useChange";
import { usePathChooser } from "../form/usePathChooser";
import { AccountButton } from "./AccountButton";
import { SettingsFileButton } from "./SettingsFileButton";

/** The button that mends a problem of a chat. Without a chat, the model is the one for new chats. */
export function RemedyButton({ remedy, chat }: { remedy: Remedy; chat?: Summary }) {
  const prefs = usePrefs();
  const { provider } = chat?.model ?? prefs.model;
  const { change, dialog } = useChange(chat);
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
          <Button small onClick={() => go({ name: "settings", section: "models" })}>
            {t("remedy.model")}
          </Button>
        )}
        {dialog}
      </>
    );
  }
  const actions = {
    key: () => go({ name: "settings", section: "models", connect: provider }),
    signIn: () => go({ name: "settings", section: "models", connect: plan?.id }),
    plan: () => manageUsage(plan),
    network: () => go({ name: "settings", section: "advanced" }),
    extensions: () => go({ name: "settings", section: "extensions" }),
    plugins: () => go({ name: "settings", section: "advanced", folder: chat?.folder }),
    recipes: () => go({ name: "library", shelf: "recipes", folder: chat?.folder }),
    limits: () => go({ name: "settings", section: "usage" }),
    backup: () => chat && attempt(api.chats.recover(chat.id)),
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
