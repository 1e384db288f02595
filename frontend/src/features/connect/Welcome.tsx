import { t } from "../../locales";
import { Logo } from "../../ui/Logo";
import { RestoreButton } from "../backup/Backup";
import { GooseImportButton } from "../importing/ImportSection";
import { Connect } from "./Connect";

/** The first run: nothing works until there is a model, so that is all it asks for. */
export function Welcome() {
  return (
    <div className="flex flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-128 flex-col gap-5 px-6 py-6">
        <div className="flex flex-col items-center gap-3 text-center">
          <span className="[@media(height<42rem)]:hidden">
            <Logo size={56} />
          </span>
          <h1 className="text-2xl font-semibold tracking-tight">{t("welcome.title")}</h1>
          <p className="-mt-1 text-balance text-muted">{t("welcome.about")}</p>
        </div>
        <GooseImportButton />
        <Connect finishLabel={t("welcome.start")} extraButton={<RestoreButton />} />
      </div>
    </div>
  );
}
