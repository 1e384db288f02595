import { Languages } from "lucide-react";
import { api, type Theme } from "../../bridge";
import { languages, t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, Section } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";
import { AboutSection } from "../about/AboutSection";
import { BackupSection } from "../backup/Backup";
import { CheckupSection } from "../checkup/CheckupSection";
import { ImportSection } from "../importing/ImportSection";

const themes: Theme[] = ["system", "light", "dark"];

const textSizes = [90, 100, 115, 130, 150];

export function GeneralSection() {
  const { theme, textSize, language, chosenLanguage } = usePrefs();
  return (
    <>
      <Section title={t("settings.appearance")}>
        <Panel>
          <Row title={t("appearance.colours")} about={t("appearance.coloursAbout")}>
            <Segments
              label={t("appearance.colours")}
              value={theme}
              options={themes.map((value) => ({ value, label: t(`theme.${value}`) }))}
              onChange={(picked) => toastOnError(api.preferences.setTheme(picked))}
            />
          </Row>
          <Row title={t("appearance.textSize")}>
            <Segments
              label={t("appearance.textSize")}
              value={`${textSize}`}
              options={textSizes.map((percent) => ({ value: `${percent}`, label: t("context.percent", { percent }) }))}
              onChange={(percent) => toastOnError(api.preferences.setTextSize(Number(percent)))}
            />
          </Row>
          <Row title={t("appearance.language")} about={t("appearance.translated")}>
            <Menu
              trigger={
                <Button small icon={Languages}>
                  {languages[language as keyof typeof languages]}
                </Button>
              }
            >
              {[["", t("theme.system")] as const, ...Object.entries(languages)].map(([code, name]) => (
                <MenuItem
                  key={code}
                  icon={Languages}
                  label={name}
                  checked={code === chosenLanguage}
                  onClick={() => toastOnError(api.preferences.setLanguage(code))}
                />
              ))}
            </Menu>
          </Row>
        </Panel>
      </Section>
      <BackupSection />
      <ImportSection />
      <CheckupSection />
      <AboutSection />
    </>
  );
}
