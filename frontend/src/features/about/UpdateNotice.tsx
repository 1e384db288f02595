import { openLink } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { toastOnError } from "../../ui/Toasts";
import { useUpdate, useUpdateWatch } from "./updates";

export function UpdateNotice() {
  useUpdateWatch();
  const { release } = useUpdate();
  if (!release) return null;
  return (
    <div role="status" className="flex min-h-12 items-center gap-2 border-b bg-accent/8 px-6 py-2 text-sm">
      <p className="flex-1">{t("about.newer", { version: release.version })}</p>
      <Button small variant="quiet" onClick={() => useUpdate.setState({ release: undefined })}>
        {t("about.later")}
      </Button>
      <Button small onClick={() => toastOnError(openLink(release.page))}>
        {t("about.get")}
      </Button>
    </div>
  );
}
