import { useEffect } from "react";
import { create } from "zustand";
import { api, type Release } from "../../bridge";
import { usePrefsStore } from "../../state/prefs";

const dayMillis = 24 * 60 * 60 * 1000;

export const useUpdate = create<{ release?: Release }>(() => ({}));

/** Reports whether there is a newer version, which then shows above the page. */
export async function checkForUpdate(): Promise<boolean> {
  const release = await api.updates.newer();
  useUpdate.setState({ release: release.version ? release : undefined });
  return Boolean(release.version);
}

/** Checks for an update now and each day, if the user has asked for that. */
export function useUpdateWatch(): void {
  const watching = usePrefsStore(({ prefs }) => prefs?.canUpdate && prefs.checkUpdates);
  useEffect(() => {
    if (!watching) return;
    // The user did not start this check, so a failure, such as being offline, is not shown. It runs again tomorrow.
    const check = () => checkForUpdate().catch(() => {});
    void check();
    const timer = setInterval(check, dayMillis);
    return () => clearInterval(timer);
  }, [watching]);
}
