import { useState } from "react";
import { api, type Template } from "../../bridge";
import { t } from "../../locales";
import { invalidateLibrary, useLibraryVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toast, toastOnError } from "../../ui/Toasts";

async function reset({ name, text }: Template): Promise<void> {
  const save = (source: string) => api.prompts.save(name, source).then(invalidateLibrary);
  await save("");
  toast({ text: t("prompts.wasReset"), action: { label: t("undo"), run: () => toastOnError(save(text)) } });
}

export function PromptsSection() {
  const { value: all, problem } = useLoaded(api.prompts.all, useLibraryVersion());
  const [edited, setEdited] = useState<Template>();
  const close = () => setEdited(undefined);
  return (
    <Section title={t("prompts.title")} about={t("prompts.about")}>
      {problem && <ProblemNote problem={problem} />}
      <Panel>
        {all?.map((template) => (
          <Row key={template.name} title={t(`prompts.for.${template.name}`)}>
            {template.own && (
              <Button small variant="quiet" onClick={() => toastOnError(reset(template))}>
                {t("prompts.reset")}
              </Button>
            )}
            <Button small onClick={() => setEdited(template)}>
              {t("edit")}
            </Button>
          </Row>
        ))}
      </Panel>
      {edited && (
        <FormDialog
          title={t(`prompts.for.${edited.name}`)}
          verb={t("memory.save")}
          onSubmit={() => api.prompts.save(edited.name, edited.text).then(invalidateLibrary).then(close)}
          onClose={close}
        >
          <TextField
            dir="ltr"
            rows={14}
            label={t("prompts.text")}
            value={edited.text}
            onChange={(text) => setEdited({ ...edited, text })}
          />
        </FormDialog>
      )}
    </Section>
  );
}
