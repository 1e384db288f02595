import { History } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type RewindPreview } from "../../bridge";
import { formatAction, t } from "../../locales";
import { suggestDraft, useDrafts } from "../../state/drafts";
import { useAction, useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { LongList } from "../../ui/LongList";
import { ProblemNote } from "../../ui/ProblemNote";
import { reattach } from "../files/reattach";

interface Props {
  chatId: string;
  seq: number;
  prompt: string;
}

/** Takes a chat and its files back to before one of the user's messages. */
export function RewindButton(props: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <IconButton
        label={t("back.button")}
        icon={History}
        className="opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
        onClick={() => setAsking(true)}
      />
      {asking && <RewindDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

function RewindDialog({ chatId, seq, prompt, onClose }: Props & { onClose(): void }) {
  const { value: preview, problem: loadProblem } = useLoaded(
    useCallback(() => api.changes.previewRewind(chatId, seq), [chatId, seq]),
  );
  const { run, busy, problem = loadProblem } = useAction();
  const rewind = () =>
    run(async () => {
      const attachments = await api.files.stageAttachments(chatId, seq);
      await api.changes.rewind(chatId, seq);
      onClose();
      reattach(chatId, attachments);
      suggestDraft(chatId, [prompt, useDrafts.getState()[chatId]].filter(Boolean).join("\n\n"));
    });
  return (
    <Dialog title={t("back.title")} onClose={onClose}>
      <div className="flex flex-col gap-3 text-ui">
        <p>
          {t("back.about")} {preview && preview.undone > 0 && t("back.undone", { count: preview.undone })}
        </p>
        {preview && <IrreversibleEffects preview={preview} />}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button variant="primary" busy={busy} disabled={!preview} onClick={rewind}>
            {t("back.verb")}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}

function IrreversibleEffects({ preview: { calls, lost, spared, expired } }: { preview: RewindPreview }) {
  const lines = [
    ...calls.map((action) => [formatAction(action, "done"), action.source].filter(Boolean).join(" · ")),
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
