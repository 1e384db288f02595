import { api } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Panel, Row, Section } from "../../ui/Panel";
import { Switch } from "../../ui/Switch";
import { toast, toastOnError } from "../../ui/Toasts";
import { ModelPicker } from "../connect/ModelPicker";
import { NetworkForm } from "../connect/NetworkForm";
import { PluginsSection } from "../plugins/PluginsSection";
import { SettingsFileButton } from "../problem/SettingsFileButton";
import { SharingSection } from "../sharing/SharingSection";
import { ChecksSection } from "../trust/ChecksSection";
import { DiagnosticsSection } from "./DiagnosticsSection";
import { ModelFactsSection } from "./ModelFactsForm";
import { PromptsSection } from "./PromptsSection";

export function AdvancedSection({ folder }: { folder?: string }) {
  const { compactAt, summariseCalls, interpreter, model } = usePrefs();
  return (
    <>
      <PluginsSection folder={folder} />
      <Section title={t("network.title")} about={t("network.about")}>
        <Panel className="p-4">
          <NetworkForm onSaved={() => toast({ text: t("network.saved") })} />
        </Panel>
      </Section>
      <Section title={t("context.settings")}>
        <Panel>
          <Row title={t("context.when")} about={t("context.whenAbout")}>
            <Segments
              label={t("context.when")}
              value={`${compactAt}`}
              options={[...new Set([0.6, 0.8, 0.9, compactAt, 0])].map((share) => ({
                value: `${share}`,
                label: share ? t("context.percent", { percent: Math.round(100 * share) }) : t("context.full"),
              }))}
              onChange={(share) => toastOnError(api.preferences.setCompactAt(Number(share)))}
            />
          </Row>
          <Row title={t("context.digests")} about={t("context.digestsAbout")}>
            <Switch
              label={t("context.digests")}
              checked={summariseCalls}
              onChange={(on) => toastOnError(api.preferences.setSummariseCalls(on))}
            />
          </Row>
        </Panel>
      </Section>
      {model.name && <ModelFactsSection model={model} />}
      <Section title={t("interpreter.title")} about={t("interpreter.about")}>
        <Panel>
          <Row title={interpreter.name || t("facts.auto")} about={!interpreter.name && t("interpreter.auto")}>
            {interpreter.name && (
              <Button
                small
                variant="quiet"
                onClick={() => toastOnError(api.preferences.setInterpreter({ provider: "", name: "" }))}
              >
                {t("facts.auto")}
              </Button>
            )}
            <ModelPicker
              value={interpreter}
              onChange={(picked) => toastOnError(api.preferences.setInterpreter(picked))}
              trigger={<Button small>{t("interpreter.pick")}</Button>}
            />
          </Row>
        </Panel>
      </Section>
      <ChecksSection />
      <PromptsSection />
      <SharingSection />
      <DiagnosticsSection />
      <Section title={t("advanced.file")}>
        <Panel>
          <Row title={"settings.yaml"} about={t("advanced.fileAbout")}>
            <SettingsFileButton />
          </Row>
        </Panel>
      </Section>
    </>
  );
}
