// These actions go through Go in Gander's window, and use the browser's own APIs in a browser.

import { api } from "./api.gen";
import { Failure, inWindow } from "./transport";

export function copyText(text: string): Promise<void> {
  return inWindow() ? api.desktop.copy(text) : navigator.clipboard.writeText(text);
}

/** Whether an address is one that Gander opens. Other schemes can start programs. */
export function isLink(address: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(address);
}

export async function openLink(link: string): Promise<void> {
  if (!isLink(link)) throw new Failure({ phrase: { key: "problem.link" } });
  if (inWindow()) return api.desktop.openLink(link);
  const tab = window.open(link, "_blank");
  if (!tab) throw new Failure({ phrase: { key: "problem.popupBlocked" } });
  tab.opener = null;
}

/** Reports the paths of the files that are dropped on the window. In a browser it reports nothing. */
export function onFilesDropped(take: (paths: string[]) => void): void {
  let holdsFiles = true;
  // On macOS, Wails also reports a dragged link or text, as a path. WebKitGTK does not tell a page of dragged files.
  if (navigator.platform.startsWith("Mac")) {
    const note = (event: DragEvent) => {
      holdsFiles = event.dataTransfer?.types.includes("Files") ?? true;
    };
    window.addEventListener("dragenter", note, true);
  }
  window.runtime?.OnFileDrop((_x, _y, paths) => {
    if (holdsFiles) take(paths);
  }, false);
}

/** Shows a system notification if that is allowed. A failure is dropped, because the list of chats also shows which chat waits. */
export function notify(chatId: string, title: string, body: string, onClick: () => void): void {
  if (inWindow()) {
    api.desktop.notify(chatId, title, body).catch(() => {});
  } else if ("Notification" in window) {
    void Notification.requestPermission().then((answer) => {
      if (answer === "granted") new Notification(title, { body, tag: chatId }).addEventListener("click", onClick);
    });
  }
}
