import { type ReactNode, useState } from "react";
import { api, type Download, type FoundService, type Problem, type Service } from "../../bridge";
import { formatBytes, formatDuration, t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { RadioRows } from "../../ui/Choices";
import { Actions } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { usePathChooser } from "../form/usePathChooser";
import { SetupProgressPanel } from "./SetupProgressPanel";

interface Props {
  onBack(): void;
  onReady(found: FoundService): void;
}

/** Gets a model for Gander itself to run. */
export function LocalModelForm({ onBack, onReady }: Props) {
  const action = useAction();
  const files = usePathChooser((path) => action.run(async () => onReady(await api.models.useFile(path))), [".gguf"]);
  const measured = useLoaded(api.models.measure);
  if (!measured.value && !measured.problem) return <SetupProgressPanel />;
  return (
    <DownloadForm
      about={t("local.expect")}
      action={action}
      showSizes
      measured={measured}
      onBack={onBack}
      onDownload={async ({ name }) => onReady(await api.models.download(name))}
    >
      <Button small variant="quiet" className="-ms-2 self-start" onClick={() => files.choose("")}>
        {t("local.ownFile")}
      </Button>
      {files.dialog}
    </DownloadForm>
  );
}

/** Has Ollama get a model. */
export function PullForm({ service, onBack, onReady }: Props & { service: Service }) {
  const [typed, setTyped] = useState("");
  return (
    <DownloadForm
      about={t("local.pullAbout")}
      action={useAction()}
      onBack={onBack}
      onDownload={async ({ ollama }) => onReady(await api.models.pull(service.id, typed.trim() || ollama))}
    >
      <Field label={t("local.pullName")} value={typed} onChange={setTyped} />
    </DownloadForm>
  );
}

interface FormProps {
  about: string;
  action: ReturnType<typeof useAction>;
  /** Whether to show download sizes. They do not hold for Ollama, which packs the same models differently. */
  showSizes?: boolean;
  /** The choices with their speed on this computer, or why there is none. */
  measured?: { value?: Download[]; problem?: Problem };
  onBack(): void;
  onDownload(choice: Download): Promise<void>;
  children: ReactNode;
}

function hintOf({ grade, fits, stepSeconds }: Download): string {
  if (!fits) return t("local.tooLarge");
  const about = t(`local.grade${grade as 1 | 2 | 3}`);
  return stepSeconds ? t("local.speed", { about, time: formatDuration(Math.ceil(stepSeconds) * 1000) }) : about;
}

function DownloadForm({ about, action, showSizes, measured, onBack, onDownload, children }: FormProps) {
  const byMemory = useLoaded(api.models.choices).value ?? [];
  const [picked, setPicked] = useState<string>();
  const choices = measured?.value ?? byMemory;
  const choice = choices.find(({ name }) => name === picked) ?? choices.find(({ suggested }) => suggested);
  const problem = action.problem ?? measured?.problem;
  if (action.busy) return <SetupProgressPanel />;
  if (!choice) return null;
  const options = choices.map((each) => ({
    value: each.name,
    label: showSizes ? `${each.name} · ${formatBytes(each.bytes)}` : each.name,
    hint: hintOf(each),
  }));
  return (
    <div className="flex flex-col gap-3">
      <p className="text-ui">{about}</p>
      <Panel>
        <RadioRows label={t("models.pick")} value={choice.name} options={options} onChange={setPicked} />
      </Panel>
      {children}
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button onClick={onBack}>{t("back")}</Button>
        <Button variant="primary" onClick={() => action.run(() => onDownload(choice))}>
          {t("local.download")}
        </Button>
      </Actions>
    </div>
  );
}
