import { useState } from "react";
import { api, type Tracing } from "../../bridge";
import { t } from "../../locales";
import { useExtensionsVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Row, Section } from "../../ui/Panel";
import { Switch } from "../../ui/Switch";
import { toastOnError } from "../../ui/Toasts";
import { toastSaved } from "../files/saved";

export function DiagnosticsSection() {
  const { value: tracing } = useLoaded(api.diagnostics.tracing, useExtensionsVersion());
  const [open, setOpen] = useState(false);
  const targets = [tracing?.otlp, tracing?.langfuse, tracing?.postHog].filter(Boolean).join(", ");
  return (
    <Section title={t("insight.title")}>
      <Panel>
        <Row title={t("insight.report")} about={t("insight.reportAbout")}>
          <Button small onClick={() => toastOnError(api.diagnostics.saveReport().then(toastSaved))}>
            {t("insight.save")}
          </Button>
        </Row>
        <Row title={t("insight.tracing")} about={targets || t("insight.off")}>
          <Button small onClick={() => setOpen(true)}>
            {t("insight.setUp")}
          </Button>
        </Row>
      </Panel>
      {open && tracing && <TracingDialog saved={tracing} onClose={() => setOpen(false)} />}
    </Section>
  );
}

function TracingDialog({ saved, onClose }: { saved: Tracing; onClose(): void }) {
  const [form, setForm] = useState({ ...saved, headers: "", langfuseSecret: "" });
  const { headers, langfuseSecret, ...tracing } = form;
  const field = (name: Exclude<keyof typeof form, "content">, secret = false) => (
    <Field
      dir="ltr"
      type={secret ? "password" : "text"}
      label={t(`tracing.${name}`)}
      value={form[name]}
      onChange={(value) => setForm({ ...form, [name]: value })}
    />
  );
  return (
    <FormDialog
      title={t("insight.tracing")}
      verb={t("memory.save")}
      onSubmit={() => api.diagnostics.setTracing(tracing, headers, langfuseSecret).then(onClose)}
      onClose={onClose}
    >
      {field("otlp")}
      {form.otlp && field("headers", true)}
      {field("langfuse")}
      {form.langfuse && field("langfuseKey")}
      {form.langfuse && field("langfuseSecret", true)}
      <div className="flex items-center justify-between gap-4 text-ui">
        {t("tracing.content")}
        <Switch
          label={t("tracing.content")}
          checked={form.content}
          onChange={(content) => setForm({ ...form, content })}
        />
      </div>
      {field("postHog")}
      {form.postHog && field("postHogKey")}
    </FormDialog>
  );
}
