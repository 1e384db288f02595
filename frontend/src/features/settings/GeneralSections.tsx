import { api, type Theme } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Segments } from "../../ui/Choices";
import { Panel, Row, Section } from "../../ui/Panel";
import { attempt, toast } from "../../ui/Toasts";
import { SettingsFileButton } from "../problem/SettingsFileButton";
import { ChecksSection } from "../trust/ChecksSection";
import { ModelFactsSection } from "./ModelFactsForm";
import { NetworkForm } from "./NetworkForm";

const themes: Theme[] = ["system", "light", "dark"];

export function AppearanceSection() {
  return (
    <Section title={t("settings.appearance")}>
      <Panel>
        <Row title={t("appearance.colours")} about={t("appearance.coloursAbout")}>
          <Segments
            label={t("appearance.colours")}
            value={usePrefs().theme}
            options={themes.map((theme) => ({ value: theme, label: t(`theme.${theme}`) }))}
            onChange={(theme) => attempt(api.preferences.setTheme(theme))}
          />
        </Row>
      </Panel>
    </Section>
  );
}

export function AdvancedSection() {
  const { version, compactAt, model } = usePrefs();
  return (
    <>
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
              onChange={(share) => attempt(api.preferences.setCompactAt(Number(share)))}
            />
          </Row>
        </Panel>
      </Section>
      {model.name && <ModelFactsSection model={model} />}
      <ChecksSection />
      <Section title={t("advanced.file")}>
        <Panel>
          <Row title={t("advanced.version", { version })} about={t("advanced.fileAbout")}>
            <SettingsFileButton />
          </Row>
        </Panel>
      </Section>
    </>
  );
}
