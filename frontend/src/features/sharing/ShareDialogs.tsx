import { useCallback, useState } from "react";
import { api, copyText } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { closeSharing, useSharing } from "../../state/sharing";
import { useLoaded } from "../../ui/async";
import { Dialog } from "../../ui/Dialog";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { EffectLine } from "../../ui/EffectLine";
import { FormDialog } from "../../ui/FormDialog";
import { ProblemNote } from "../../ui/ProblemNote";

export function ShareDialogs() {
  const { chatId, link } = useSharing();
  if (link) return <OpenDialog key={link} link={link} />;
  return chatId && <ShareDialog key={chatId} chatId={chatId} />;
}

function ShareDialog({ chatId }: { chatId: string }) {
  const { value, problem } = useLoaded(
    useCallback(() => Promise.all([api.sharing.preview(chatId), api.sharing.relays()]), [chatId]),
  );
  const [link, setLink] = useState<string>();
  if (link) {
    return (
      <FormDialog
        title={t("share.shared")}
        verb={t("recipes.copyLink")}
        cancel={t("close")}
        onSubmit={() => copyText(link).then(closeSharing)}
        onClose={closeSharing}
      >
        <p className="text-ui">{t("share.sharedAbout")}</p>
        <Raw>{link}</Raw>
      </FormDialog>
    );
  }
  if (!value) {
    return (
      problem && (
        <Dialog title={t("share.title")} onClose={closeSharing}>
          <ProblemNote problem={problem} />
        </Dialog>
      )
    );
  }
  const [{ title, lines, whole }, relays] = value;
  return (
    <FormDialog
      guarded
      title={t("share.title")}
      verb={t("share.verb")}
      onSubmit={() => api.sharing.publish(whole).then(setLink)}
      onClose={closeSharing}
    >
      <div className="flex flex-col gap-2 text-ui">
        <p>{t("share.about", { relays: relays.join(", ") })}</p>
        <EffectLine text={t("share.noRecall")} grave />
        <Raw>
          {[title, ...lines.map(({ user, text }) => `${t(user ? "dialog.you" : "appName")}: ${text}`)].join("\n\n")}
        </Raw>
        <Disclosure summary={t("recipes.whole")}>
          <Raw>{whole}</Raw>
        </Disclosure>
      </div>
    </FormDialog>
  );
}

function OpenDialog({ link }: { link: string }) {
  const { value: relays, problem } = useLoaded(useCallback(() => api.sharing.relaysOf(link), [link]));
  async function open() {
    const { id } = await api.sharing.open(link);
    closeSharing();
    navigate({ name: "chat", id });
  }
  return (
    <FormDialog
      guarded
      title={t("share.open")}
      verb={t("files.open")}
      problem={problem}
      onSubmit={open}
      onClose={closeSharing}
    >
      {relays && <p className="text-ui wrap-anywhere">{t("share.openAbout", { relays: relays.join(", ") })}</p>}
    </FormDialog>
  );
}
