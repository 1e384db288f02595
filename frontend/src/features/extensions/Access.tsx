import { useState } from "react";
import { api, type Card, type Problem } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { Button } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Disclosure } from "../../ui/Disclosure";
import { toastOnError } from "../../ui/Toasts";
import { PathInput } from "../form/PathInput";
import { usePathChooser } from "../form/usePathChooser";

/** Says what the program of an extension can reach. */
export function formatAccess({ access, container, screen }: Card): string {
  switch (access) {
    case "folders":
      return screen ? `${t("extensions.confined")} ${t("extensions.screen")}` : t("extensions.confined");
    case "files":
      return t("extensions.unconfined");
    case "all":
      return t("extensions.local");
    default:
      if (container) return t("extensions.container", { container });
      return access === "container" ? t("extensions.engine") : "";
  }
}

/** The folders of an extension, and the way to lift or set its limit. */
export function AccessSettings({ card }: { card: Card }) {
  const { key, access, folders } = card;
  if (access !== "folders" && access !== "files") return null;
  return (
    <Disclosure summary={t("extensions.access")}>
      <div className="flex flex-col items-start gap-3 pb-3 text-ui *:[fieldset]:w-full">
        <p>{t(access === "folders" ? "extensions.accessFolders" : "extensions.accessFiles")}</p>
        {access === "folders" ? (
          <>
            <PathInput
              kind="folders"
              label={t("extensions.ownFolders")}
              value={folders}
              onChange={(chosen) => toastOnError(api.extensions.setFolders(key, chosen))}
            />
            <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
              <LiftButton card={card} />
              <p className="text-sm text-muted">{t("extensions.liftHint")}</p>
            </div>
          </>
        ) : (
          <Button small onClick={() => toastOnError(api.extensions.setConfined(key, true))}>
            {t("extensions.confine")}
          </Button>
        )}
      </div>
    </Disclosure>
  );
}

/** Offers more to an extension that has run into its limit. */
export function Stopped({ card, problem }: { card: Card; problem: Problem }) {
  const allow = (folder: string) => toastOnError(api.extensions.setFolders(card.key, [...card.folders, folder]));
  const chooser = usePathChooser(allow);
  const folder = problem.phrase.values?.folder;
  return (
    <div role="status" className="flex flex-col gap-2 bg-caution/8 px-4 py-3 text-ui">
      <p className="wrap-anywhere">{formatPhrase(problem.phrase)}</p>
      <div className="flex flex-wrap gap-2">
        {folder && (
          <Button small variant="primary" onClick={() => allow(folder)}>
            {t("extensions.allowFolder")}
          </Button>
        )}
        <Button small onClick={() => chooser.choose(folder ?? "")}>
          {t("form.choose.folder")}
        </Button>
        <LiftButton card={card} />
      </div>
      {chooser.dialog}
    </div>
  );
}

function LiftButton({ card: { key, name } }: { card: Card }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button small onClick={() => setAsking(true)}>
        {t("extensions.lift")}
      </Button>
      {asking && (
        <ConfirmDialog
          title={t("extensions.liftTitle", { name })}
          text={t("extensions.liftAbout")}
          verb={t("extensions.lift")}
          onConfirm={() => api.extensions.setConfined(key, false)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
