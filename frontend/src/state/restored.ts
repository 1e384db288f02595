import { create } from "zustand";
import type { Restored } from "../bridge";

// This is not a page's own state, because the first run's page goes as soon as the backup's model has arrived.
export const useRestored = create<{ report?: Restored }>(() => ({}));

export const showRestored = (report?: Restored) => useRestored.setState({ report });
