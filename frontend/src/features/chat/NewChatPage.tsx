import { Compass, FolderSearch, ListChecks, type LucideIcon, PenLine, Sparkles } from "lucide-react";
import { useEffect } from "react";
import { create } from "zustand";
import { api, type ChatOptions, type SettingsChange } from "../../bridge";
import { t } from "../../locales";
import { suggestDraft, useDrafts } from "../../state/drafts";
import { navigate, useNavigation } from "../../state/navigation";
import { usePrefs } from "../../state/prefs";
import { useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { Logo } from "../../ui/Logo";
import { Composer } from "../composer/Composer";
import { usePathChooser } from "../form/usePathChooser";
import { startTour } from "../tour/Tour";

const draftKey = "new";

const starters = [
  ["explain", FolderSearch],
  ["letter", PenLine],
  ["list", ListChecks],
  ["abilities", Sparkles],
] as const satisfies [string, LucideIcon][];

/** What the user has picked for the next chat, kept while they look at other pages. */
const useChosen = create<SettingsChange>(() => ({}));

export function NewChatPage() {
  const prefs = usePrefs();
  const isNewHere = useSession((state) => Object.keys(state.chats).length < 3);
  const setup: ChatOptions = { folder: "", model: prefs.model, mode: prefs.mode, ...useChosen() };
  // The start-up benchmark waits for this mark.
  useEffect(() => void requestAnimationFrame(() => performance.mark("ready")), []);

  async function start(text: string, files: string[]) {
    const { id } = await api.chats.start(setup, text, files);
    if (useNavigation.getState().page.name === "new") navigate({ name: "chat", id });
    useChosen.setState({}, true);
  }

  return (
    <div className="flex flex-1 overflow-y-auto">
      <div className="column my-auto flex flex-col gap-6 pt-8 pb-16">
        <div className="flex flex-col items-center gap-3 text-center">
          <Logo size={48} />
          <h1 className="text-2xl font-semibold tracking-tight">{t("new.title")}</h1>
          <p className="-mt-1 text-muted">{t("new.about")}</p>
        </div>
        <Composer draftKey={draftKey} setup={setup} onChange={(change) => useChosen.setState(change)} onSend={start} />
        <Starters hasFolder={setup.folder !== ""} />
        {isNewHere && (
          <Button small variant="quiet" icon={Compass} className="self-center" onClick={startTour}>
            {t("tour.start")}
          </Button>
        )}
      </div>
    </div>
  );
}

function isStarterText(text?: string): boolean {
  return starters.some(([name]) => text === t(`starter.${name}.text`));
}

/** Suggestions for a first message. They step aside once the user has written their own. */
function Starters({ hasFolder }: { hasFolder: boolean }) {
  const folders = usePathChooser((folder) => useChosen.setState({ folder }));
  const ownWords = useDrafts(({ [draftKey]: text }) => Boolean(text) && !isStarterText(text));
  function suggest(name: (typeof starters)[number][0]) {
    suggestDraft(draftKey, t(`starter.${name}.text`));
    if (name === "explain" && !hasFolder) folders.choose("");
  }
  return (
    <div className={`flex flex-wrap justify-center gap-2 ${ownWords ? "invisible" : ""}`}>
      {starters.map(([name, icon]) => (
        <Button key={name} small icon={icon} onClick={() => suggest(name)}>
          {t(`starter.${name}.label`)}
        </Button>
      ))}
      {folders.dialog}
    </div>
  );
}
