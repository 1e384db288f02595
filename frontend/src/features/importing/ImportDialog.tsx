import { useCallback, useState } from "react";
import { api, type ImportReport } from "../../bridge/index";
import { t } from "../../locales/index";
import { type ImportSource, showImportDialog, useImportDialog } from "../../state/importing";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Row } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Spinner } from "../../ui/Spinner";
import { Switch } from "../../ui/Switch";
import { isNew, Report } from "./Report";

const close = () => showImportDialog();

export function ImportDialogs() {
  const source = useImportDialog((state) => state.source);
  return source && <ImportDialog source={source} />;
}

function ImportDialog({ source }: { source: ImportSource }) {
  const runImport = source === "goose" ? api.imports.fromGoose : api.imports.transcripts;
  const { value: preview, problem } = useLoaded(
    useCallback(() => runImport({ dryRun: true, withSecrets: true }), [runImport]),
  );
  const [withSecrets, setWithSecrets] = useState(false);
  const [report, setReport] = useState<ImportReport>();
  const title = t(`moving.${source}`);

  if (report || !preview?.items.some(isNew)) {
    const shown = report ?? preview;
    return (
      <Dialog title={report ? t("moving.report") : title} onClose={close}>
        <div className="flex flex-col gap-4">
          {problem && <ProblemNote problem={problem} open />}
          {shown ? <Report report={shown} /> : !problem && <Spinner />}
          <Actions>
            <Button variant={shown && "primary"} onClick={close}>
              {t(shown ? "moving.done" : "cancel")}
            </Button>
          </Actions>
        </div>
      </Dialog>
    );
  }

  const keys = preview.items.filter(({ kind }) => kind === "secret").map(({ name }) => name);
  return (
    <FormDialog
      title={title}
      verb={t("moving.bring")}
      onSubmit={async () => setReport(await runImport({ dryRun: false, withSecrets }))}
      onClose={close}
    >
      <p className="text-ui">{t("moving.about")}</p>
      <Report report={{ ...preview, items: preview.items.filter(({ kind }) => kind !== "secret") }} quiet />
      {keys.length > 0 && (
        <Panel>
          <Row title={t("moving.secrets")} about={t("moving.secretsAbout", { names: [...new Set(keys)].join(", ") })}>
            <Switch label={t("moving.secrets")} checked={withSecrets} onChange={setWithSecrets} />
          </Row>
        </Panel>
      )}
    </FormDialog>
  );
}
