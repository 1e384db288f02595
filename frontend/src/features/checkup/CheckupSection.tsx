import { useState } from "react";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { Panel, Row, Section } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";
import { CheckupDialog } from "./CheckupDialog";
import { useCheckup } from "./useCheckup";

export function CheckupSection() {
  const check = useCheckup();
  const [open, setOpen] = useState(false);
  const close = () => {
    check.stop();
    setOpen(false);
  };
  return (
    <Section title={t("checkup.section")}>
      <Panel>
        <Row title={t("checkup.question")} about={t("checkup.about")}>
          {check.latest && (
            <Button small variant="quiet" onClick={() => setOpen(true)}>
              {t("checkup.latest")}
            </Button>
          )}
          <Button small onClick={() => toastOnError(check.start().then(() => setOpen(true)))}>
            {t("checkup.start")}
          </Button>
        </Row>
      </Panel>
      {open && <CheckupDialog check={check} onClose={close} />}
    </Section>
  );
}
