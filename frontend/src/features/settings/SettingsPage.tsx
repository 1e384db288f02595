import { t } from "../../locales";
import { navigate, type SettingsRoute, settingsSections } from "../../state/navigation";
import { TabbedPage } from "../../ui/TabbedPage";
import { ExtensionsSection } from "../extensions/ExtensionsSection";
import { MemorySection } from "../memory/MemorySection";
import { ActivitySection } from "../trust/ActivitySection";
import { UsageSection } from "../usage/UsageSection";
import { AdvancedSection } from "./AdvancedSection";
import { GeneralSection } from "./GeneralSection";
import { ModelsSection } from "./ModelsSection";
import { PermissionsSection } from "./PermissionsSection";

export function SettingsPage({ page }: { page: SettingsRoute }) {
  const content = {
    models: <ModelsSection connect={page.connect} />,
    extensions: <ExtensionsSection />,
    permissions: <PermissionsSection />,
    activity: <ActivitySection />,
    usage: <UsageSection />,
    memory: <MemorySection />,
    general: <GeneralSection />,
    advanced: <AdvancedSection folder={page.folder} />,
  };
  return (
    <TabbedPage
      title={t("settings.title")}
      tabs={settingsSections.map((value) => ({ value, label: t(`settings.${value}`) }))}
      value={page.section}
      onChange={(section) => navigate({ name: "settings", section })}
    >
      {content[page.section]}
    </TabbedPage>
  );
}
