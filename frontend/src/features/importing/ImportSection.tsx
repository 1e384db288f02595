import { Import } from "lucide-react";
import { api } from "../../bridge/index";
import { t } from "../../locales/index";
import { showImportDialog } from "../../state/importing";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel, Row, RowButton, Section } from "../../ui/Panel";

const sources = ["goose", "transcripts"] as const;

/** Shows, in the settings, a row for each other agent that has left something on this computer. */
export function ImportSection() {
  const { value: found } = useLoaded(api.imports.find);
  const here = sources.filter((source) => found?.[source]);
  if (here.length === 0) return null;
  return (
    <Section title={t("moving.title")} about={t("moving.about")}>
      <Panel>
        {here.map((source) => (
          <Row key={source} title={t(`moving.${source}`)} about={t(`moving.${source}About`)}>
            <Button small aria-label={t(`moving.${source}`)} onClick={() => showImportDialog(source)}>
              {t("moving.button")}
            </Button>
          </Row>
        ))}
      </Panel>
    </Section>
  );
}

/** Offers on the first run to import from goose, if goose has been used on this computer. */
export function GooseImportButton() {
  const { value: found } = useLoaded(api.imports.find);
  if (!found?.goose) return null;
  return (
    <Panel>
      <RowButton
        icon={Import}
        title={t("moving.goose")}
        about={t("moving.gooseAbout")}
        onClick={() => showImportDialog("goose")}
      />
    </Panel>
  );
}
