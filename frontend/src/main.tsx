import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { inWindow, onFilesDropped } from "./bridge";
import { runClientActions } from "./features/requests/clientActions";
import { notifyOfRequests } from "./features/requests/notify";
import { takeDropped } from "./state/arrivals";
import { attachData, shownDraft } from "./state/attachments";
import { follow } from "./state/follow";
import { listenForShortcuts } from "./state/shortcuts";
import { attempt } from "./ui/Toasts";
import "./styles.css";

// A file or link dropped on the window would replace the app with itself.
for (const type of ["dragover", "drop"] as const) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.some((kind) => kind === "Files" || kind === "text/uri-list")) event.preventDefault();
  });
}

// A browser does not give a page the path of a dropped file, so the page reads the file's content.
window.addEventListener("drop", ({ dataTransfer }) => {
  const key = shownDraft();
  if (key && !inWindow()) attempt(attachData(key, [...(dataTransfer?.files ?? [])]));
});
onFilesDropped(takeDropped);
// This runs for as long as the page, and shows its own errors.
void follow();
runClientActions();
notifyOfRequests();
listenForShortcuts();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
