import { api, type Card, type Install, openLink, type Problem } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { ProblemNote } from "../../ui/ProblemNote";
import { ProgressBar } from "../../ui/ProgressBar";
import { toastOnError } from "../../ui/Toasts";
import { SettingsFileButton } from "../problem/SettingsFileButton";

interface Props {
  card: Card;
  onEdit(): void;
  onRemove(): void;
}

/** Why an extension does not work, with the button that mends it. */
export function ExtensionProblem(props: Props) {
  const { card } = props;
  if (card.health === "signIn") return <SignIn card={card} />;
  if (card.install?.running) return <Installing install={card.install} />;
  if (!card.problem) return null;
  return (
    <div className="p-3">
      <ProblemNote problem={card.install?.problem ?? card.problem}>
        <RemedyButtons {...props} problem={card.problem} />
      </ProblemNote>
    </div>
  );
}

function RemedyButtons({ card: { key, install, editable }, problem, onEdit, onRemove }: Props & { problem: Problem }) {
  const button = (label: string, onClick: () => void) => (
    <Button small onClick={onClick}>
      {label}
    </Button>
  );
  const sha256 = problem.phrase.values?.sha256;
  if (install) {
    return button(t("extensions.install", { runtime: install.title }), () =>
      toastOnError(api.extensions.install(install.runtime)),
    );
  }
  if (sha256) return button(t("extensions.allow"), () => toastOnError(api.extensions.allow(key, sha256)));
  if (problem.phrase.key === "problem.extensionMalware") return button(t("extensions.remove"), onRemove);
  if (problem.remedy === "settings") return <SettingsFileButton />;
  return (
    <>
      {button(t("tryAgain"), () => toastOnError(api.extensions.restart(key)))}
      {editable && button(t("extensions.changeSetUp"), onEdit)}
    </>
  );
}

function Installing({ install: { runtime, title, done, total } }: { install: Install }) {
  return (
    <div className="flex items-center gap-4 px-4 py-3">
      <ProgressBar label={t("extensions.installing", { runtime: title })} done={done} total={total} />
      <Button small onClick={() => toastOnError(api.extensions.stopInstall(runtime))}>
        {t("composer.stop")}
      </Button>
    </div>
  );
}

function SignIn({ card: { key, problem: last } }: { card: Card }) {
  const { run, busy, problem } = useAction();
  const failure = problem ?? (last?.detail ? last : undefined);
  const signIn = () =>
    run(async () => {
      const page = await api.extensions.signIn(key);
      if (page) await openLink(page);
    });
  return (
    <div className="flex flex-col gap-3 px-4 py-3">
      {failure && <ProblemNote problem={failure} />}
      <div className="flex items-center justify-between gap-4 text-sm text-muted">
        {t("extensions.signInAbout")}
        <Button small variant="primary" busy={busy} onClick={signIn}>
          {t("extensions.signIn")}
        </Button>
      </div>
    </div>
  );
}
