import { openLink } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";

/** Opens the user's account with a model service in the browser. A server of their own has no such page. */
export function AccountButton({ provider }: { provider: string }) {
  const page = usePrefs().services.find(({ id }) => id === provider)?.accountUrl;
  if (!page) return null;
  return (
    <Button small onClick={() => toastOnError(openLink(page))}>
      {t("remedy.account")}
    </Button>
  );
}
