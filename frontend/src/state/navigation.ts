import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

export const settingsSections = [
  "models",
  "extensions",
  "permissions",
  "memory",
  "activity",
  "usage",
  "general",
  "advanced",
] as const;

export interface SettingsRoute {
  name: "settings";
  section: (typeof settingsSections)[number];
  /** The service whose connection form is open; "" stands for the choice of one. */
  connect?: string;
  /** The folder whose plugins are listed too. */
  folder?: string;
}

export const librarySections = ["recipes", "schedules", "skills", "apps"] as const;

export interface LibraryRoute {
  name: "library";
  section: (typeof librarySections)[number];
  /** The folder whose recipes and skills are listed too. */
  folder?: string;
}

export type Page = { name: "new" } | { name: "chat"; id: string } | SettingsRoute | LibraryRoute;

/** The page survives a reload, and a new launch starts on a new chat. */
export const useNavigation = create<{ page: Page }>()(
  persist((): { page: Page } => ({ page: { name: "new" } }), {
    name: "page",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function navigate(page: Page): void {
  useNavigation.setState({ page });
}

export function openChatId(): string | undefined {
  const { page } = useNavigation.getState();
  return page.name === "chat" ? page.id : undefined;
}
