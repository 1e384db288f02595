import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { api, Failure } from "../bridge";
import { openChatId, useNavigation } from "./navigation";

// A file with no path has to pass through the page.
const maxMegabytes = 32;

/** The paths of the files that wait to be sent, by the key of their draft. */
export const useAttachments = create<Record<string, string[]>>()(
  persist(() => ({}), { name: "attachments", storage: createJSONStorage(() => sessionStorage) }),
);

export function attach(key: string, paths: string[]): void {
  useAttachments.setState((all) => ({ [key]: [...new Set([...(all[key] ?? []), ...paths])] }));
}

export function detach(key: string, paths: string[]): void {
  useAttachments.setState((all) => ({ [key]: (all[key] ?? []).filter((path) => !paths.includes(path)) }));
}

/** The key of the message box that is on screen, if there is one. */
export function visibleDraftKey(): string | undefined {
  return useNavigation.getState().page.name === "new" ? "new" : openChatId();
}

export async function attachData(key: string, files: File[]): Promise<void> {
  for (const file of files) {
    if (file.size > maxMegabytes * 2 ** 20) {
      throw new Failure({
        phrase: { key: "problem.fileTooLarge", values: { name: file.name, megabytes: `${maxMegabytes}` } },
      });
    }
    attach(key, [await api.files.stage(file.name, await base64Of(file))]);
  }
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Failure({ phrase: { key: "problem.notAFile", values: { name: file.name } } }));
    reader.readAsDataURL(file);
  });
}
