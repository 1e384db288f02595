import { api } from "../../bridge";
import { t } from "../../locales";
import { useExtensionsVersion } from "../../state/prefs";
import { useSession } from "../../state/session";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { grantText } from "./grants";

/** What the user has allowed in dialogs, each with the way to take it back. */
export function GrantsSection() {
  const { value: grants, problem } = useLoaded(api.trust.grants, useExtensionsVersion());
  const chats = useSession((state) => state.chats);
  const { value: schedules } = useLoaded(api.schedules.all);
  function scopeOf(id: string): string {
    const title = schedules?.find(({ schedule }) => schedule.id === id)?.schedule.title;
    return title ? t("grants.inSchedule", { title }) : t("grants.inChat", { title: chats[id]?.title ?? "…" });
  }
  return (
    <Section title={t("grants.title")} about={t(grants?.length ? "grants.about" : "grants.none")}>
      {problem && <ProblemNote problem={problem} />}
      <Panel className="empty:hidden">
        {grants?.map((grant) => (
          <Row
            key={JSON.stringify(grant)}
            title={grantText(grant)}
            about={grant.chatId ? scopeOf(grant.chatId) : t("grant.always")}
          >
            <Button small onClick={() => toastOnError(api.trust.revoke(grant))}>
              {t("grants.revoke")}
            </Button>
          </Row>
        ))}
      </Panel>
    </Section>
  );
}
