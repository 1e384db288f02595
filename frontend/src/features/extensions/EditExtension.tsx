import { useCallback, useState } from "react";
import { api, type Card, type EditForm } from "../../bridge";
import { t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Field, Form, TextField } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";
import { PathInput } from "../form/PathInput";
import { humaniseLabel } from "./cards";

export function EditExtension({ card: { key, name }, onClose }: { card: Card; onClose(): void }) {
  const { value, problem } = useLoaded(useCallback(() => api.extensions.editForm(key), [key]));
  return (
    <Dialog title={t("extensions.editTitle", { name })} onClose={onClose}>
      {problem && <ProblemNote problem={problem} />}
      {value && <EditDialog saved={value} onSave={(form) => api.extensions.edit(key, form)} onClose={onClose} />}
    </Dialog>
  );
}

interface Props {
  saved: EditForm;
  onSave(form: EditForm): Promise<void>;
  onClose(): void;
}

function EditDialog({ saved, onSave, onClose }: Props) {
  const [form, setForm] = useState(saved);
  const { run, busy, problem } = useAction();
  const change = (part: Partial<EditForm>) => setForm({ ...form, ...part });
  const sorted = (record: Record<string, string>) => Object.entries(record).sort(([a], [b]) => a.localeCompare(b));
  return (
    <Form onSubmit={() => run(() => onSave(form).then(onClose))} className="flex flex-col gap-4">
      <Field label={t("extensions.name")} required value={form.name} onChange={(name) => change({ name })} />
      {sorted(form.secrets).map(([name, value]) => (
        <Field
          key={name}
          type="password"
          label={humaniseLabel(name)}
          placeholder={t("extensions.keyKept")}
          value={value}
          onChange={(typed) => change({ secrets: { ...form.secrets, [name]: typed } })}
        />
      ))}
      {saved.folders.length > 0 && (
        <PathInput
          kind="folders"
          label={t("extensions.folders")}
          value={form.folders}
          onChange={(folders) => change({ folders })}
        />
      )}
      {sorted(form.variables).map(([name, value]) => (
        <Field
          key={name}
          label={humaniseLabel(name)}
          value={value}
          onChange={(typed) => change({ variables: { ...form.variables, [name]: typed } })}
        />
      ))}
      {saved.command ? (
        <TextField
          label={t("extensions.command")}
          hint={t("extensions.commandHint")}
          required
          rows={3}
          value={form.command}
          onChange={(command) => change({ command })}
        />
      ) : (
        <Field
          label={t("extensions.address")}
          required
          value={form.address}
          onChange={(address) => change({ address })}
        />
      )}
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button onClick={onClose}>{t("cancel")}</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {t("extensions.save")}
        </Button>
      </Actions>
    </Form>
  );
}
