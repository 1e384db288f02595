import { useState } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useSharing } from "../../state/sharing";
import { Button } from "../../ui/Button";
import { Field, TextField } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Row, Section } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";

export function SharingSection() {
  const { relays } = usePrefs();
  const [typed, setTyped] = useState<string>();
  const [link, setLink] = useState<string>();
  const edit = async () => setTyped((relays.length > 0 ? relays : await api.sharing.usual()).join("\n"));
  async function open() {
    useSharing.setState({ link });
    setLink(undefined);
  }
  return (
    <Section title={t("share.section")} about={t("share.sectionAbout")}>
      <Panel>
        <Row title={t("share.relays")} about={relays.join(", ") || t("share.off")}>
          <Button small onClick={() => toastOnError(edit())}>
            {t("share.setUp")}
          </Button>
        </Row>
        <Row title={t("share.open")}>
          <Button small onClick={() => setLink("")}>
            {t("share.paste")}
          </Button>
        </Row>
      </Panel>
      {typed !== undefined && (
        <FormDialog
          title={t("share.relays")}
          verb={t("memory.save")}
          onSubmit={() => api.sharing.setRelays(typed.split(/[\s,]+/).filter(Boolean)).then(() => setTyped(undefined))}
          onClose={() => setTyped(undefined)}
        >
          <TextField dir="ltr" rows={4} label={t("share.relaysLabel")} value={typed} onChange={setTyped} />
        </FormDialog>
      )}
      {link !== undefined && (
        <FormDialog title={t("share.open")} verb={t("recipes.look")} onSubmit={open} onClose={() => setLink(undefined)}>
          <Field
            autoFocus
            required
            label={t("recipes.link")}
            hint={t("recipes.linkHint")}
            value={link}
            onChange={setLink}
          />
        </FormDialog>
      )}
    </Section>
  );
}
