import { create } from "zustand";

/** What is sought in a chat, and the message that is shown for it. */
export interface FindTarget {
  chatId: string;
  text: string;
  seq: number;
}

export const useSearch = create<{ paletteOpen: boolean; target?: FindTarget; findRequests: number }>(() => ({
  paletteOpen: false,
  findRequests: 0,
}));

export function closePalette(): void {
  useSearch.setState({ paletteOpen: false });
}

export function findIn(chatId: string): void {
  useSearch.setState(({ target, findRequests }) => ({
    target: target?.chatId === chatId ? target : { chatId, text: "", seq: 0 },
    findRequests: findRequests + 1,
  }));
}
