import { useEffect, useRef } from "react";
import { api } from "../../bridge";
import { sayBytes, t } from "../../locales";
import { useLoaded, useNow } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel } from "../../ui/Panel";
import { ProgressBar } from "../../ui/ProgressBar";
import { Busy } from "../../ui/Spinner";
import { attempt } from "../../ui/Toasts";

/** The download or sign-in that is under way. Leaving the page stops it, so that nothing goes on unseen. */
export function Underway() {
  const { stage, done = 0, total = 0 } = useLoaded(api.models.headway, useNow()).value ?? {};
  const begun = useRef(false);
  useEffect(() => {
    begun.current = Boolean(stage);
  }, [stage]);
  useEffect(() => {
    return () => {
      if (begun.current) attempt(api.models.cancel());
    };
  }, []);
  const label = t(`headway.${stage || "begin"}`);
  return (
    <Panel>
      <div className="flex min-h-18 items-center justify-between gap-4 px-4 py-3 text-ui">
        {total > 0 ? (
          <ProgressBar
            label={t("headway.bytes", { label, done: sayBytes(done), total: sayBytes(total) })}
            done={done}
            total={total}
          />
        ) : (
          <Busy>{label}</Busy>
        )}
        <Button small onClick={() => attempt(api.models.cancel())}>
          {t("cancel")}
        </Button>
      </div>
    </Panel>
  );
}
