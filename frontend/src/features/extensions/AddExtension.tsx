import { AppWindow, Package } from "lucide-react";
import { useState } from "react";
import type { Query } from "../../bridge";
import { t } from "../../locales";
import { bundleEndings } from "../../state/incoming";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Field";
import { Panel, RowButton } from "../../ui/Panel";
import { usePathChooser } from "../form/usePathChooser";
import { Proposals } from "./Proposals";

export function AddExtension({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const [shown, setShown] = useState<Query>();
  const bundles = usePathChooser((path) => setShown({ place: "bundle", text: path }), bundleEndings);
  return (
    <Dialog title={t("extensions.add")} onClose={onClose}>
      {shown ? (
        <Proposals query={shown} onAllAdded={onClose} onBack={() => setShown(undefined)} />
      ) : (
        <div className="flex flex-col gap-4">
          <Form onSubmit={() => setShown({ place: "text", text })}>
            <TextField
              label={t("extensions.paste")}
              hint={t("extensions.pasteHint")}
              required
              rows={text.includes("\n") ? 8 : 3}
              value={text}
              onChange={setText}
            />
            <Actions>
              <Button type="submit" variant="primary">
                {t("extensions.next")}
              </Button>
            </Actions>
          </Form>
          <Panel>
            <RowButton
              icon={Package}
              title={t("extensions.file")}
              about={t("extensions.fileAbout")}
              onClick={() => bundles.choose("")}
            />
            <RowButton
              icon={AppWindow}
              title={t("extensions.import")}
              about={t("extensions.importAbout")}
              onClick={() => setShown({ place: "otherApps", text: "" })}
            />
          </Panel>
          {bundles.dialog}
        </div>
      )}
    </Dialog>
  );
}
