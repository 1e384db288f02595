import { api } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";

export function SettingsFileButton() {
  return (
    <Button small onClick={() => toastOnError(api.preferences.openFile())}>
      {t("remedy.settings")}
    </Button>
  );
}
