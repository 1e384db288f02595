import { create } from "zustand";
import { api, type Prefs } from "../bridge";

interface PrefsStore {
  prefs?: Prefs;
  /** Rises whenever the extensions may look different. */
  extensionsVersion: number;
  /** Rises whenever recipes, schedules, skills, plugins or small apps may look different. */
  libraryVersion: number;
}

export const usePrefsStore = create<PrefsStore>(() => ({ extensionsVersion: 0, libraryVersion: 0 }));

let latestLoad = 0;

export async function loadPrefs(): Promise<void> {
  latestLoad++;
  const load = latestLoad;
  const prefs = await api.preferences.get();
  if (load === latestLoad) usePrefsStore.setState({ prefs });
  invalidateExtensions();
}

export function invalidateExtensions(): void {
  usePrefsStore.setState((state) => ({ extensionsVersion: state.extensionsVersion + 1 }));
}

export function invalidateLibrary(): void {
  usePrefsStore.setState((state) => ({ libraryVersion: state.libraryVersion + 1 }));
}

export function useLibraryVersion(): number {
  return usePrefsStore((state) => state.libraryVersion);
}

/** Returns the settings. Only pages may call it, since they are shown only once the settings have loaded. */
export function usePrefs(): Prefs {
  const prefs = usePrefsStore((state) => state.prefs);
  if (!prefs) throw new Error("the settings have not loaded");
  return prefs;
}

export function useExtensionsVersion(): number {
  return usePrefsStore((state) => state.extensionsVersion);
}
