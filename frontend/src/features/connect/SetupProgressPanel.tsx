import { useEffect, useRef } from "react";
import { api } from "../../bridge";
import { formatBytes, t } from "../../locales";
import { useLoaded, useNow } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel } from "../../ui/Panel";
import { ProgressBar } from "../../ui/ProgressBar";
import { Busy } from "../../ui/Spinner";
import { toastOnError } from "../../ui/Toasts";

/** The download or sign-in that is under way. Leaving the page stops it, so that nothing goes on unseen. */
export function SetupProgressPanel() {
  const { stage, done = 0, total = 0 } = useLoaded(api.models.setupProgress, useNow()).value ?? {};
  const begun = useRef(false);
  useEffect(() => {
    begun.current = Boolean(stage);
  }, [stage]);
  useEffect(() => {
    return () => {
      if (begun.current) toastOnError(api.models.cancel());
    };
  }, []);
  const label = t(`headway.${stage || "begin"}`);
  return (
    <Panel>
      <div className="flex min-h-18 items-center justify-between gap-4 px-4 py-3 text-ui">
        {total > 0 ? (
          <ProgressBar
            label={t("headway.bytes", { label, done: formatBytes(done), total: formatBytes(total) })}
            done={done}
            total={total}
          />
        ) : (
          <Busy>{label}</Busy>
        )}
        <Button small onClick={() => toastOnError(api.models.cancel())}>
          {t("cancel")}
        </Button>
      </div>
    </Panel>
  );
}
