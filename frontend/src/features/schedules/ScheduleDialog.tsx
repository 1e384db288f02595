import { useState } from "react";
import { api, inWindow, type ScheduleListing } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { useExtensionsVersion } from "../../state/prefs";
import { closeRecipeDialog, showRecipeDialog } from "../../state/recipes";
import { useLoaded } from "../../ui/async";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Row } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toastOnError } from "../../ui/Toasts";
import { type LaunchProps, useLaunch } from "../recipes/useLaunch";
import { TimesPicker } from "./TimesPicker";
import { cronOf, defaultRecurrence } from "./times";

export function ScheduleDialog({ listing, ...props }: LaunchProps & { listing?: ScheduleListing }) {
  const schedule = listing?.schedule;
  const { setup, values, fields } = useLaunch(props);
  const [times, setTimes] = useState(schedule?.times ?? { cron: cronOf(defaultRecurrence), zone: "" });
  const title = schedule?.title ?? props.preview.listed.title;
  async function save() {
    const id = await api.schedules.save(schedule?.id ?? "", title, props.preview.listed.ref, values, setup, times);
    navigate({ name: "library", section: "schedules" });
    showRecipeDialog({ kind: "scheduled", id });
  }
  return (
    <FormDialog
      title={t("schedules.dialog", { title })}
      verb={t("memory.save")}
      onSubmit={save}
      onClose={closeRecipeDialog}
    >
      {listing && <Outdated {...listing} />}
      <TimesPicker times={times} onChange={setTimes} />
      {fields}
    </FormDialog>
  );
}

/** Why a schedule cannot run, with the answers that it no longer uses. */
function Outdated({ schedule: { values, questions }, answers }: ScheduleListing) {
  if (!answers.problem) return null;
  const earlier = Object.entries(values)
    .filter(([key]) => !(key in answers.values))
    .map(([key, answer]) => t("schedules.earlierAnswer", { question: questions?.[key]?.text ?? key, answer }));
  return <ProblemNote open problem={{ ...answers.problem, detail: earlier.join("\n") }} />;
}

export async function runNow(id: string, trial: boolean): Promise<void> {
  navigate({ name: "chat", id: await api.schedules.runNow(id, trial) });
}

export function ScheduledDialog({ id }: { id: string }) {
  return (
    <FormDialog
      title={t("schedules.saved")}
      verb={t("schedules.trial")}
      cancel={t("schedules.later")}
      onSubmit={() => runNow(id, true).then(closeRecipeDialog)}
      onClose={closeRecipeDialog}
    >
      <p className="text-ui">{t("schedules.trialAbout")}</p>
      <p className="text-ui">{t("schedules.awake")}</p>
      <Background />
    </FormDialog>
  );
}

export function Background() {
  const { value: on } = useLoaded(api.schedules.inBackground, useExtensionsVersion());
  if (!inWindow()) return null;
  return (
    <Panel>
      <Row title={t("schedules.background")} about={t("schedules.backgroundAbout")}>
        <Switch
          label={t("schedules.background")}
          checked={Boolean(on)}
          onChange={(wanted) => toastOnError(api.schedules.setBackground(wanted))}
        />
      </Row>
    </Panel>
  );
}
