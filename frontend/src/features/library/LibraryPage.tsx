import { t } from "../../locales";
import { type LibraryRoute, librarySections, navigate } from "../../state/navigation";
import { TabbedPage } from "../../ui/TabbedPage";
import { SmallAppsSection } from "../apps/SmallApps";
import { FolderScope } from "../form/FolderScope";
import { RecipesSection } from "../recipes/RecipesSection";
import { SchedulesSection } from "../schedules/SchedulesSection";
import { SkillsSection } from "../skills/SkillsSection";

export function LibraryPage({ page }: { page: LibraryRoute }) {
  const { section, folder = "" } = page;
  const content = {
    recipes: <RecipesSection folder={folder} />,
    schedules: <SchedulesSection />,
    skills: <SkillsSection folder={folder} />,
    apps: <SmallAppsSection />,
  };
  return (
    <TabbedPage
      title={t("library.title")}
      tabs={librarySections.map((value) => ({ value, label: t(`library.${value}`) }))}
      value={section}
      onChange={(picked) => navigate({ ...page, section: picked })}
    >
      {content[section]}
      {(section === "recipes" || section === "skills") && (
        <FolderScope folder={folder} onChange={(picked) => navigate({ ...page, folder: picked })} />
      )}
    </TabbedPage>
  );
}
