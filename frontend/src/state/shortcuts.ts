import { inWindow, type Signal } from "../bridge";
import { handleSignal } from "./signals";

const shortcuts: Record<string, Signal> = {
  n: "newChat",
  k: "search",
  f: "find",
  ",": "openSettings",
  ".": "stop",
  "[": "previousChat",
  "]": "nextChat",
};

/** Gives a browser the shortcuts that the window has in its menu. */
export function listenForShortcuts(): void {
  window.addEventListener("keydown", (event) => {
    const signal = shortcuts[event.key];
    if (signal && (event.ctrlKey || event.metaKey) && !event.altKey && !inWindow()) {
      event.preventDefault();
      handleSignal(signal);
    }
  });
  // WebKitGTK keeps an undo history for text fields, but binds no key to it.
  window.addEventListener("keydown", (event) => {
    if (inWindow() && event.ctrlKey && !event.altKey && event.key.toLowerCase() === "z") {
      event.preventDefault();
      document.execCommand(event.shiftKey ? "redo" : "undo");
    }
  });
  // The settings file may have been edited while Gander was in the background.
  window.addEventListener("focus", () => handleSignal("settingsChanged"));
}
