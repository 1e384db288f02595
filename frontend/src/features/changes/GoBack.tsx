import { History } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type RewindPreview } from "../../bridge";
import { sayAction, t } from "../../locales";
import { suggestDraft, useDrafts } from "../../state/drafts";
import { useAction, useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { LongList } from "../../ui/LongList";
import { ProblemNote } from "../../ui/ProblemNote";
import { attachAgain } from "../files/held";

interface Props {
  chatId: string;
  seq: number;
  prompt: string;
}

/** Takes a chat and its files back to before one of the user's messages. */
export function GoBack(props: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <IconButton
        label={t("back.button")}
        icon={History}
        className="opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
        onClick={() => setAsking(true)}
      />
      {asking && <GoBackDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

function GoBackDialog({ chatId, seq, prompt, onClose }: Props & { onClose(): void }) {
  const { value: effect, problem: unread } = useLoaded(
    useCallback(() => api.changes.return(chatId, seq), [chatId, seq]),
  );
  const { run, busy, problem = unread } = useAction();
  const goBack = () =>
    run(async () => {
      const held = await api.files.holdAttachments(chatId, seq);
      await api.changes.rewind(chatId, seq);
      onClose();
      attachAgain(chatId, held);
      suggestDraft(chatId, [prompt, useDrafts.getState()[chatId]].filter(Boolean).join("\n\n"));
    });
  return (
    <Dialog title={t("back.title")} onClose={onClose}>
      <div className="flex flex-col gap-3 text-ui">
        <p>
          {t("back.about")} {effect && effect.undone > 0 && t("back.undone", { count: effect.undone })}
        </p>
        {effect && <StaysDone effect={effect} />}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button look="primary" busy={busy} disabled={!effect} onClick={goBack}>
            {t("back.verb")}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}

function StaysDone({ effect: { calls, lost, spared, expired } }: { effect: RewindPreview }) {
  const lines = [
    ...calls.map((action) => [sayAction(action, "done"), action.source].filter(Boolean).join(" · ")),
    ...lost.map((path) => t("hindrance.lost", { path })),
    ...spared.map((path) => t("hindrance.yours", { path })),
    ...(expired > 0 ? [t("back.expired", { count: expired })] : []),
  ];
  if (lines.length === 0) return null;
  return (
    <div className="rounded-lg bg-caution/8 px-3 py-2">
      <p className="font-medium">{t("back.stays")}</p>
      <ul className="list-inside list-disc wrap-anywhere">
        <LongList items={[...new Set(lines)]} first={8}>
          {(line) => <li key={line}>{line}</li>}
        </LongList>
      </ul>
    </div>
  );
}
