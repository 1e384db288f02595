import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { usePrefsStore } from "../../state/prefs";
import { useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { toastOnError } from "../../ui/Toasts";
import { SettingsFileButton } from "./SettingsFileButton";

/** What concerns the whole app, above whichever page is open. */
export function Notices() {
  const connectionProblem = useSession((state) => state.connectionProblem);
  const prefs = usePrefsStore((state) => state.prefs);
  const fault = prefs?.problems[0];
  if (connectionProblem) return <Notice text={formatPhrase(connectionProblem.phrase)} />;
  if (fault) {
    return (
      <Notice text={formatPhrase(fault.phrase)} detail={fault.detail}>
        <SettingsFileButton />
      </Notice>
    );
  }
  if (prefs?.waitingKeys.length) {
    return (
      <Notice text={t("notice.waitingKeys", { names: prefs.waitingKeys.join(", ") })}>
        <Button small onClick={() => toastOnError(api.preferences.saveWaitingKeys(false))}>
          {t("tryAgain")}
        </Button>
        <Button small variant="quiet" onClick={() => toastOnError(api.preferences.saveWaitingKeys(true))}>
          {t("notice.saveUnencrypted")}
        </Button>
      </Notice>
    );
  }
  if (!prefs?.keychainNotice) return null;
  return (
    <Notice text={t("notice.noKeychain")}>
      <Button small onClick={() => toastOnError(api.preferences.dismissKeychainNotice())}>
        {t("notice.dismiss")}
      </Button>
    </Notice>
  );
}

function Notice({ text, detail, children }: { text: string; detail?: string; children?: ReactNode }) {
  return (
    <div role="alert" className="flex min-h-12 items-center gap-3 border-b bg-caution/8 px-6 py-2 text-sm">
      <TriangleAlert aria-hidden size={16} className="shrink-0 text-caution" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {text}
        {detail && (
          <Disclosure summary={t("details")}>
            <Raw>{detail}</Raw>
          </Disclosure>
        )}
      </div>
      {children}
    </div>
  );
}
