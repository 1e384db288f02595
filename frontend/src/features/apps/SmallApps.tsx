import { AppWindow, Ellipsis, History, MessageCircle, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, type Problem, problemOf, type SmallappApp } from "../../bridge";
import { formatTime, t } from "../../locales";
import { setDraft } from "../../state/drafts";
import { navigate } from "../../state/navigation";
import { useLibraryVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { confineFramesTo } from "./frames";
import { persistAppStorage, whenSaved } from "./storage";

function beginChat(text: string): void {
  setDraft("new", text);
  navigate({ name: "new" });
}

export function SmallAppsSection() {
  const { value: apps, problem } = useLoaded(api.apps.small, useLibraryVersion());
  return (
    <Section title={t("library.apps")} about={t("smallApps.about")}>
      {problem && <ProblemNote problem={problem} />}
      {apps?.length === 0 && (
        <Panel>
          <Row title={t("smallApps.none")}>
            <Button small onClick={() => beginChat(t("smallApps.example"))}>
              {t("smallApps.example")}
            </Button>
          </Row>
        </Panel>
      )}
      {apps?.map((app) => (
        <SmallAppRow key={app.name} {...app} />
      ))}
    </Section>
  );
}

function SmallAppRow({ name, saved, hasEarlier }: SmallappApp) {
  const [open, setOpen] = useState(false);
  const [removing, setRemoving] = useState(false);
  return (
    <Panel role="group" aria-label={name}>
      <Row title={name} about={formatTime(saved)}>
        <Button small onClick={() => setOpen(!open)}>
          {t(open ? "app.hide" : "files.open")}
        </Button>
        <Menu trigger={<IconButton label={t("chats.options", { title: name })} icon={Ellipsis} />}>
          <MenuItem
            icon={MessageCircle}
            label={t("smallApps.change")}
            onClick={() => beginChat(t("smallApps.changeText", { name }))}
          />
          {hasEarlier && (
            <MenuItem
              icon={History}
              label={t("smallApps.revert")}
              onClick={() => toastOnError(api.apps.revertSmall(name))}
            />
          )}
          <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => setRemoving(true)} />
        </Menu>
      </Row>
      {open && <Frame key={saved} name={name} />}
      {removing && (
        <ConfirmDialog
          title={t("library.deleteTitle", { title: name })}
          text={t("library.deleteText")}
          verb={t("chats.delete")}
          onConfirm={() => api.apps.removeSmall(name)}
          onClose={() => setRemoving(false)}
        />
      )}
    </Panel>
  );
}

/** An app that the model has saved, as it is now. */
export function SmallAppCard({ name, autoOpen }: { name: string; autoOpen: boolean }) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? autoOpen;
  return (
    <Panel role="group" aria-label={name} className="my-1">
      <div className="flex items-center gap-2 py-1 ps-4 pe-1 text-sm text-muted">
        <AppWindow aria-hidden size={16} className="shrink-0" />
        <p className="min-w-0 flex-1 wrap-anywhere">{name}</p>
        <Button small variant="quiet" onClick={() => setChosen(!open)}>
          {t(open ? "app.hide" : "app.show")}
        </Button>
      </div>
      {open && <Frame name={name} />}
    </Panel>
  );
}

function Frame({ name }: { name: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => {
    async function open(): Promise<string> {
      await whenSaved();
      const view = await api.apps.openSmall(name);
      confineFramesTo(view.address);
      if (frame.current) frame.current.src = view.address;
      return view.id;
    }
    const opening = open();
    opening.catch((error: unknown) => setProblem(problemOf(error)));
    // Closing fails only if the app never opened or Gander has quit. Either way, nothing is left open.
    return () => void opening.then(api.apps.close).catch(() => {});
  }, [name]);
  useEffect(() => persistAppStorage(name, frame), [name]);
  if (problem) return <ProblemNote problem={problem} />;
  // With allow-same-origin, the frame could call Go on Linux.
  return (
    <iframe
      ref={frame}
      title={name}
      sandbox="allow-scripts"
      referrerPolicy="no-referrer"
      className="h-104 w-full bg-[white] scheme-light"
    />
  );
}
