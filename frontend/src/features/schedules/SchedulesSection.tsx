import { Ellipsis, FlaskConical, Hand, Pencil, Play, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type ScheduleListing, type ScheduleRun } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { navigate } from "../../state/navigation";
import { useLibraryVersion } from "../../state/prefs";
import { editSchedule } from "../../state/recipes";
import { useSession } from "../../state/session";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Disclosure } from "../../ui/Disclosure";
import { LongList } from "../../ui/LongList";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, RowButton, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toastOnError } from "../../ui/Toasts";
import { requestTitle } from "../requests/kinds";
import { Background, runNow } from "./ScheduleDialog";
import { formatDue, formatTimes } from "./times";

export function SchedulesSection() {
  const { value: all, problem } = useLoaded(api.schedules.all, useLibraryVersion());
  return (
    <>
      <Inbox />
      <Section title={t("library.schedules")} about={t("schedules.awake")}>
        {problem && <ProblemNote problem={problem} />}
        {all?.length === 0 && (
          <Panel>
            <Row title={t("schedules.none")} about={t("schedules.noneAbout")}>
              <Button small onClick={() => navigate({ name: "library", section: "recipes" })}>
                {t("remedy.recipes")}
              </Button>
            </Row>
          </Panel>
        )}
        {all?.map((listing) => (
          <ScheduleCard key={listing.schedule.id} {...listing} />
        ))}
      </Section>
      <Background />
    </>
  );
}

/** What the runs that are under way have asked. */
function Inbox() {
  const { requests, chats } = useSession();
  const waiting = requests.filter(({ chatId, clientAction }) => chats[chatId]?.schedule && !clientAction);
  if (waiting.length === 0) return null;
  return (
    <Section title={t("schedules.inbox")}>
      <Panel>
        {waiting.map((request) => (
          <RowButton
            key={request.id}
            icon={Hand}
            title={requestTitle(request)}
            about={chats[request.chatId]?.title ?? ""}
            onClick={() => navigate({ name: "chat", id: request.chatId })}
          />
        ))}
      </Panel>
    </Section>
  );
}

function ScheduleCard(listing: ScheduleListing) {
  const { id, title, times, paused, runs } = listing.schedule;
  const { problem } = listing.answers;
  const next = problem ? undefined : listing.next[0];
  const [removing, setRemoving] = useState(false);
  const coming = paused ? t("schedules.paused") : next && t("schedules.next", { times: formatDue(next) });
  const edit = () => editSchedule(listing);
  const [latest, ...earlier] = runs;
  return (
    <Panel role="group" aria-label={title}>
      <Row title={title} about={[formatTimes(times.cron), times.zone, coming].filter(Boolean).join(" · ")}>
        <Switch
          label={t("schedules.switch", { title })}
          checked={!paused}
          onChange={(on) => toastOnError(api.schedules.pause(id, !on))}
        />
        <Menu trigger={<IconButton label={t("chats.options", { title })} icon={Ellipsis} />}>
          {runs.some(({ status }) => status === "running") ? (
            <MenuItem icon={Square} label={t("composer.stop")} onClick={() => toastOnError(api.schedules.kill(id))} />
          ) : (
            <>
              <MenuItem icon={Play} label={t("schedules.runNow")} onClick={() => toastOnError(runNow(id, false))} />
              <MenuItem
                icon={FlaskConical}
                label={t("schedules.trial")}
                onClick={() => toastOnError(runNow(id, true))}
              />
            </>
          )}
          <MenuItem icon={Pencil} label={t("edit")} onClick={edit} />
          <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => setRemoving(true)} />
        </Menu>
      </Row>
      {problem && (
        <div className="p-3">
          <ProblemNote problem={problem}>
            <Button small onClick={edit}>
              {t("edit")}
            </Button>
          </ProblemNote>
        </div>
      )}
      {latest && (
        <div className="px-4 py-1.5">
          <ul>
            <RunLine run={latest} />
          </ul>
          {earlier.length > 0 && (
            <Disclosure summary={t("schedules.earlier")}>
              <ul>
                <LongList items={earlier} first={10}>
                  {(run) => <RunLine key={run.due} run={run} />}
                </LongList>
              </ul>
            </Disclosure>
          )}
        </div>
      )}
      {removing && (
        <ConfirmDialog
          title={t("library.deleteTitle", { title })}
          text={t("schedules.deleteText")}
          verb={t("chats.delete")}
          onConfirm={() => api.schedules.delete(id)}
          onClose={() => setRemoving(false)}
        />
      )}
    </Panel>
  );
}

function RunLine({ run: { due, status, chatId, problem } }: { run: ScheduleRun }) {
  return (
    <li className="flex min-h-8 items-center gap-3 text-sm">
      <span className="shrink-0 text-muted">{formatDue(due)}</span>
      <span className={`min-w-0 flex-1 wrap-anywhere ${status === "failed" ? "text-danger" : ""}`}>
        {t(`run.${status}`)} {problem && formatPhrase(problem.phrase)}
      </span>
      {chatId && (
        <Button small variant="quiet" className="-me-2.5" onClick={() => navigate({ name: "chat", id: chatId })}>
          {t("files.open")}
        </Button>
      )}
    </li>
  );
}
