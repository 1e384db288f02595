import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { inWindow, onFilesDropped } from "./bridge";
import { runClientActions } from "./features/requests/clientActions";
import { notifyOfRequests } from "./features/requests/notify";
import { attachData, visibleDraftKey } from "./state/attachments";
import { handleDroppedFiles } from "./state/incoming";
import { listenForShortcuts } from "./state/shortcuts";
import { syncWithHost } from "./state/sync";
import { toastOnError } from "./ui/Toasts";
import "./styles.css";

// A file or link dropped on the window would replace the app with itself.
for (const type of ["dragover", "drop"] as const) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.some((kind) => kind === "Files" || kind === "text/uri-list")) event.preventDefault();
  });
}

// A browser does not give a page the path of a dropped file, so the page reads the file's content.
window.addEventListener("drop", ({ dataTransfer }) => {
  const key = visibleDraftKey();
  if (key && !inWindow()) toastOnError(attachData(key, [...(dataTransfer?.files ?? [])]));
});
onFilesDropped(handleDroppedFiles);
// This runs for as long as the page, and shows its own errors.
void syncWithHost();
runClientActions();
notifyOfRequests();
listenForShortcuts();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
