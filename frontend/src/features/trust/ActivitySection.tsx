import { useCallback, useState } from "react";
import { type ActivityItem, api } from "../../bridge";
import { formatAction, formatPhrase, formatTime, t } from "../../locales";
import { navigate } from "../../state/navigation";
import { useSession } from "../../state/session";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { OutcomeMark } from "../../ui/OutcomeMark";
import { Panel, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";

const pageSize = 100;

/** What has run in all chats, who allowed it, and why. */
export function ActivitySection() {
  const [count, setCount] = useState(pageSize);
  const chats = useSession((state) => state.chats);
  const latest = Object.values(chats).reduce((time, { updated }) => Math.max(time, Date.parse(updated)), 0);
  const { value: items, problem } = useLoaded(
    useCallback(() => api.trust.activity(count), [count]),
    latest,
  );
  return (
    <Section title={t("settings.activity")} about={t(items?.length === 0 ? "activity.none" : "activity.about")}>
      {problem && <ProblemNote problem={problem} />}
      <Panel className="empty:hidden">
        {items?.map((item) => (
          <ActivityRow key={item.chatId + item.callId} item={item} title={chats[item.chatId]?.title ?? ""} />
        ))}
      </Panel>
      {items?.length === count && (
        <Button className="self-center" onClick={() => setCount(2 * count)}>
          {t("activity.more")}
        </Button>
      )}
    </Section>
  );
}

function formatActivity({ action, outcome, undone, redone }: ActivityItem): string {
  if (undone) return t("activity.undid", { changes: t("changes.count", { count: undone }) });
  if (redone) return t("activity.redid", { changes: t("changes.count", { count: redone }) });
  return formatAction(action, outcome === "done" ? "done" : "todo");
}

function ActivityRow({ item, title }: { item: ActivityItem; title: string }) {
  const { chatId, time, action, outcome, why, lasting } = item;
  const notes = [
    outcome !== "done" && t(`outcome.${outcome}`),
    why.key && formatPhrase(why),
    action.source,
    lasting && t("step.lasting"),
  ];
  return (
    <button
      type="button"
      onClick={() => navigate({ name: "chat", id: chatId })}
      className="flex w-full gap-3 px-4 py-2.5 text-start text-ui -outline-offset-2 transition-colors hover:bg-wash"
    >
      <span className="mt-0.5">
        <OutcomeMark phase={outcome} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate">{formatActivity(item)}</span>
        <span className="block text-sm text-muted">{notes.filter(Boolean).join(" · ")}</span>
      </span>
      <span className="w-36 shrink-0 text-end text-sm text-muted">
        <span className="block truncate">{title}</span>
        {formatTime(time)}
      </span>
    </button>
  );
}
