import { t } from "../../locales";
import { showRestored, useRestored } from "../../state/restored";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { LongList } from "../../ui/LongList";
import { ProblemNote } from "../../ui/ProblemNote";

const counted = ["chats", "notes", "library", "schedules", "keys"] as const;

/** The title under which the window shows each entry of the settings file. The rest are under "Advanced". */
const titles = {
  model: "models.default",
  mode: "permissions.mode",
  theme: "appearance.colours",
  language: "appearance.language",
  text_size: "appearance.textSize",
  about_me: "memory.aboutMe",
  limits: "limits.title",
  search: "webSearch.title",
  network: "network.title",
  providers: "settings.models",
  extensions: "settings.extensions",
  permissions: "permissions.rules",
  safety: "checks.title",
  skills_off: "library.skills",
  slash_commands: "library.recipes",
  background: "schedules.background",
  check_updates: "about.watch",
  compact_at: "context.settings",
  summarise_calls: "context.settings",
  tracing: "insight.tracing",
  nostr_relays: "share.section",
} as const;

function formatSettings(entries: string[]): string[] {
  const said = entries.map((entry) => {
    const [key = "", ...rest] = entry.split(".");
    const title = t(key in titles ? titles[key as keyof typeof titles] : "settings.advanced");
    return rest.length > 0 ? `${title} (${rest.join(".")})` : title;
  });
  return [...new Set(said)];
}

/** What a restore has added, and what it has not. */
export function RestoredDialog() {
  const report = useRestored((state) => state.report);
  if (!report) return null;
  const close = () => showRestored();
  const { settings, keptFiles, missingFolders, keysLeftOut, problem } = report;
  const added: string[] = counted
    .filter((kind) => report[kind] > 0)
    .map((kind) => t(`backup.added.${kind}`, { number: report[kind] }));
  if (settings.taken.length > 0) {
    added.push(t("backup.added.settings", { names: formatSettings(settings.taken).join(" · ") }));
  }
  return (
    <Dialog guarded title={t(problem ? "backup.partly" : "backup.restored")} onClose={close}>
      <div className="flex flex-col gap-3 text-ui">
        {problem && <ProblemNote problem={problem} />}
        {added.length === 0 && <p>{t("backup.nothingNew")}</p>}
        <Lines title={t("backup.added")} lines={added} />
        <Lines title={t("backup.kept")} lines={[...formatSettings(settings.kept), ...keptFiles]} />
        <Lines title={t("backup.missingFolders")} lines={missingFolders} />
        <p className="text-sm text-muted">
          {keysLeftOut && t("backup.noKeys")} {t("backup.never")}
        </p>
        <Actions>
          <Button variant="primary" onClick={close}>
            {t("moving.done")}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <section>
      <h3 className="font-medium">{title}</h3>
      <ul aria-label={title} className="list-disc ps-5 wrap-anywhere">
        <LongList items={[...new Set(lines)]} first={8}>
          {(line) => (
            <li key={line}>
              <bdi>{line}</bdi>
            </li>
          )}
        </LongList>
      </ul>
    </section>
  );
}
