import { useState } from "react";
import { api } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { baseName } from "../files/paths";

/** Saves a problem report, and says so in place, since a dialog would cover a toast. */
export function ReportButton() {
  const [saved, setSaved] = useState("");
  const { run, busy, problem } = useAction();
  const act = () => (saved ? api.files.reveal(saved) : api.diagnostics.saveReport().then(setSaved));
  return (
    <>
      <Button small busy={busy} onClick={() => run(act)}>
        {t(saved ? "files.reveal" : "insight.save")}
      </Button>
      <p aria-live="polite" className="order-last w-full text-sm text-muted wrap-anywhere empty:hidden">
        {problem ? formatPhrase(problem.phrase) : saved && t("files.saved", { name: baseName(saved) })}
      </p>
    </>
  );
}
