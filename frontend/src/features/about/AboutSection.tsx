import { useState } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toast, toastOnError } from "../../ui/Toasts";
import { checkForUpdate } from "./updates";

export function AboutSection() {
  const { version, canUpdate, checkUpdates } = usePrefs();
  const [open, setOpen] = useState(false);
  async function checkNow() {
    const found = await checkForUpdate();
    if (!found) toast({ text: t("about.newest") });
  }
  return (
    <Section title={t("about.title")}>
      <Panel>
        <Row title={t("about.version", { version })} about={t("about.licence")}>
          <Button small onClick={() => setOpen(true)}>
            {t("about.licences")}
          </Button>
        </Row>
        {canUpdate && (
          <Row title={t("about.watch")} about={t("about.watchAbout")}>
            <Button small variant="quiet" onClick={() => toastOnError(checkNow())}>
              {t("about.look")}
            </Button>
            <Switch
              label={t("about.watch")}
              checked={checkUpdates}
              onChange={(on) => toastOnError(api.preferences.setCheckUpdates(on))}
            />
          </Row>
        )}
      </Panel>
      {open && <Licences onClose={() => setOpen(false)} />}
    </Section>
  );
}

/** The build writes the file: for each library its name, an empty line, and its notices. */
async function loadLicences(): Promise<[string, string][]> {
  const response = await fetch("licences.txt");
  const text = await response.text();
  return text.split("\n\f\n").map((section) => {
    const nameEnd = section.indexOf("\n");
    return [section.slice(0, nameEnd), section.slice(nameEnd + 2)];
  });
}

function Licences({ onClose }: { onClose(): void }) {
  const { value, problem } = useLoaded(loadLicences);
  return (
    <Dialog title={t("about.licences")} onClose={onClose}>
      <p className="mb-2 text-ui">{t("about.builtFrom")}</p>
      {problem && <ProblemNote problem={problem} />}
      <div dir="ltr">
        {value?.map(([name, text]) => (
          <Disclosure key={name} summary={<span className="truncate">{name}</span>}>
            <Raw>{text}</Raw>
          </Disclosure>
        ))}
      </div>
    </Dialog>
  );
}
