import { api } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { RadioRows } from "../../ui/Choices";
import { Panel, Section } from "../../ui/Panel";
import { toastOnError } from "../../ui/Toasts";
import { modes } from "../composer/ModePicker";
import { cardTitle, useCards } from "../extensions/cards";
import { ToolRow } from "../extensions/ToolRow";
import { GrantsSection } from "../trust/GrantsSection";
import { ProtectionSection } from "../trust/ProtectionSection";

export function PermissionsSection() {
  const { mode: current, modePinned } = usePrefs();
  const cards = useCards().value?.filter((card) => card.tools.length > 0);
  return (
    <>
      <Section
        title={t("permissions.mode")}
        about={modePinned ? t("settings.pinned", { variable: "GANDER_MODE" }) : t("permissions.modeAbout")}
      >
        <Panel>
          <RadioRows
            label={t("permissions.mode")}
            value={current}
            options={(modePinned ? [current] : modes).map((mode) => ({
              value: mode,
              label: t(`mode.${mode}`),
              hint: t(`mode.${mode}.about`),
            }))}
            onChange={(mode) => toastOnError(api.preferences.setMode(mode))}
          />
        </Panel>
      </Section>
      <GrantsSection />
      <ProtectionSection />
      <Section title={t("permissions.rules")} about={t("permissions.rulesAbout")}>
        {cards?.length === 0 && <p className="text-ui text-muted">{t("permissions.noTools")}</p>}
        {cards?.map((card) => (
          <Panel key={card.key} role="group" aria-label={cardTitle(card)}>
            <p className="bg-wash px-4 py-2 text-sm font-medium text-muted">{cardTitle(card)}</p>
            {card.tools.map((tool) => (
              <ToolRow key={tool.name} tool={tool} />
            ))}
          </Panel>
        ))}
      </Section>
    </>
  );
}
