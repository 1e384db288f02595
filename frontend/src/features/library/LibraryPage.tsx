import { t } from "../../locales";
import { go, type LibraryPlace, shelves } from "../../state/navigation";
import { TabbedPage } from "../../ui/TabbedPage";
import { SmallAppsSection } from "../apps/SmallApps";
import { FolderScope } from "../form/FolderScope";
import { RecipesSection } from "../recipes/RecipesSection";
import { SchedulesSection } from "../schedules/SchedulesSection";
import { SkillsSection } from "../skills/SkillsSection";

export function LibraryPage({ page }: { page: LibraryPlace }) {
  const { shelf, folder = "" } = page;
  const content = {
    recipes: <RecipesSection folder={folder} />,
    schedules: <SchedulesSection />,
    skills: <SkillsSection folder={folder} />,
    apps: <SmallAppsSection />,
  };
  return (
    <TabbedPage
      title={t("library.title")}
      tabs={shelves.map((value) => ({ value, label: t(`library.${value}`) }))}
      value={shelf}
      onChange={(picked) => go({ ...page, shelf: picked })}
    >
      {content[shelf]}
      {(shelf === "recipes" || shelf === "skills") && (
        <FolderScope folder={folder} onChange={(picked) => go({ ...page, folder: picked })} />
      )}
    </TabbedPage>
  );
}
