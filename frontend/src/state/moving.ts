import { create } from "zustand";

export type Source = "goose" | "transcripts";

// This is not a page's own state, because the first run's page goes as soon as goose's model has arrived.
export const useMove = create<{ source?: Source }>(() => ({}));

export const showMove = (source?: Source) => useMove.setState({ source });
