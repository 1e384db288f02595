import { create } from "zustand";

export type ImportSource = "goose" | "transcripts";

// This is not a page's own state, because the first run's page goes as soon as goose's model has arrived.
export const useImportDialog = create<{ source?: ImportSource }>(() => ({}));

export const showImportDialog = (source?: ImportSource) => useImportDialog.setState({ source });
