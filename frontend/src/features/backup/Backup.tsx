import { useState } from "react";
import { api, Failure, type Omissions } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { showRestored } from "../../state/restored";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toast, toastOnError } from "../../ui/Toasts";
import { toastSaved } from "../files/saved";
import { usePathChooser } from "../form/usePathChooser";

export function BackupSection() {
  const [backingUp, setBackingUp] = useState(false);
  const exported = usePathChooser((path) => toastOnError(importChat(path)), [".json", ".jsonl"]);
  const [omissions, setOmissions] = useState<Omissions>();
  async function backUp(passphrase: string) {
    const { path, missing } = await api.files.backUp(passphrase);
    toastSaved(path);
    if (missing.chats.length + missing.keys.length > 0) setOmissions(missing);
  }
  return (
    <Section title={t("backup.title")} about={t("backup.about")}>
      <Panel>
        <Row title={t("backup.everything")} about={t("backup.everythingAbout")}>
          <RestoreButton />
          <Button small onClick={() => setBackingUp(true)}>
            {t("backup.make")}
          </Button>
        </Row>
        <Row title={t("backup.import")} about={t("backup.importAbout")}>
          <Button small onClick={() => exported.choose("")}>
            {t("backup.importButton")}
          </Button>
        </Row>
      </Panel>
      {exported.dialog}
      {backingUp && <PassphraseDialog kind="make" onClose={() => setBackingUp(false)} onSubmit={backUp} />}
      {omissions && <OmissionsDialog missing={omissions} onClose={() => setOmissions(undefined)} />}
    </Section>
  );
}

async function importChat(path: string): Promise<void> {
  const { chat, known, unknown } = await api.files.import(path);
  navigate({ name: "chat", id: chat.id });
  if (known) toast({ text: t("moving.already") });
  else if (unknown > 0) toast({ text: t("dialog.unknownRecords", { number: unknown }) });
}

/** Lists what a backup lacks. It is a dialog and not a toast, since someone may wipe a computer on the strength of a backup. */
function OmissionsDialog({ missing: { chats, keys }, onClose }: { missing: Omissions; onClose(): void }) {
  return (
    <Dialog guarded title={t("backup.lacks")} onClose={onClose}>
      <div className="flex flex-col gap-3 text-ui wrap-anywhere">
        {chats.length > 0 && <p>{t("backup.missing", { titles: chats.join(", ") })}</p>}
        {keys.length > 0 && <p>{t("backup.missingKeys", { names: keys.join(", ") })}</p>}
        <Actions>
          <Button variant="primary" onClick={onClose}>
            {t("notice.dismiss")}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}

export function RestoreButton() {
  const [path, setPath] = useState<string>();
  const files = usePathChooser(setPath, [".zip"]);
  const restore = async (passphrase: string) => showRestored(await api.files.restore(path ?? "", passphrase));
  return (
    <>
      <Button small variant="quiet" onClick={() => files.choose("")}>
        {t("backup.restore")}
      </Button>
      {files.dialog}
      {path && <PassphraseDialog kind="restore" onClose={() => setPath(undefined)} onSubmit={restore} />}
    </>
  );
}

interface Props {
  kind: "make" | "restore";
  onSubmit(passphrase: string): Promise<void>;
  onClose(): void;
}

function PassphraseDialog({ kind, onSubmit, onClose }: Props) {
  const [passphrase, setPassphrase] = useState("");
  const [again, setAgain] = useState("");
  const { run, busy, problem } = useAction();
  const submit = () =>
    run(async () => {
      if (kind === "make" && passphrase !== again) throw new Failure({ phrase: { key: "backup.differ" } });
      await onSubmit(passphrase);
      onClose();
    });
  return (
    <Dialog title={t(`backup.${kind}Title`)} onClose={onClose}>
      <Form className="flex flex-col gap-4" onSubmit={submit}>
        <p className="text-ui">{t(`backup.${kind}About`)}</p>
        <Field autoFocus type="password" label={t("backup.passphrase")} value={passphrase} onChange={setPassphrase} />
        {kind === "make" && <Field type="password" label={t("backup.again")} value={again} onChange={setAgain} />}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t(`backup.${kind}Verb`)}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
