import { DirectionProvider } from "@base-ui/react/direction-provider";
import { UpdateNotice } from "./features/about/UpdateNotice";
import { NewChatPage } from "./features/chat/NewChatPage";
import { Notices } from "./features/problem/Notices";
import { Palette } from "./features/search/Palette";
import { Sidebar } from "./features/sidebar/Sidebar";
import { useImportDialog } from "./state/importing";
import { useIncoming } from "./state/incoming";
import { useLanguage } from "./state/language";
import { useNavigation } from "./state/navigation";
import { usePrefsStore } from "./state/prefs";
import { useRecipeDialog } from "./state/recipes";
import { useRestored } from "./state/restored";
import { useSession } from "./state/session";
import { useSharing } from "./state/sharing";
import { useTheme } from "./state/theme";
import { onDemand } from "./ui/onDemand";
import { Toasts } from "./ui/Toasts";

// The window opens on a new chat, and loads no more than that needs.
const ChatPage = onDemand(async () => (await import("./features/chat/ChatPage")).ChatPage);
const Welcome = onDemand(async () => (await import("./features/connect/Welcome")).Welcome);
const IncomingDialog = onDemand(async () => (await import("./features/extensions/IncomingDialog")).IncomingDialog);
const LibraryPage = onDemand(async () => (await import("./features/library/LibraryPage")).LibraryPage);
const ImportDialogs = onDemand(async () => (await import("./features/importing/ImportDialog")).ImportDialogs);
const RecipeDialogs = onDemand(async () => (await import("./features/library/RecipeDialogs")).RecipeDialogs);
const RestoredDialog = onDemand(async () => (await import("./features/backup/RestoredDialog")).RestoredDialog);
const SettingsPage = onDemand(async () => (await import("./features/settings/SettingsPage")).SettingsPage);
const ShareDialogs = onDemand(async () => (await import("./features/sharing/ShareDialogs")).ShareDialogs);

export function App() {
  const prefs = usePrefsStore((state) => state.prefs);
  const page = useNavigation((state) => state.page);
  const hasChats = useSession((state) => Object.keys(state.chats).length > 0);
  useTheme(prefs?.theme ?? "system", prefs?.textSize ?? 100);
  const language = useLanguage(prefs?.language);
  const ready = prefs && language;

  // Settings that cannot be read do not make someone a new user.
  const unreadable = prefs?.problems.some(({ phrase }) => phrase.key === "problem.settingsUnreadable");
  const needsModel = !unreadable && !(prefs?.model.provider && prefs.model.name);
  const firstRun = page.name === "new" && needsModel && !hasChats;
  return (
    <DirectionProvider key={language} direction={language === "ar" ? "rtl" : "ltr"}>
      {ready && !firstRun && <Sidebar />}
      <main className="flex min-w-0 flex-1 flex-col">
        <Notices />
        {ready && <UpdateNotice />}
        {ready && page.name === "new" && (needsModel ? <Welcome /> : <NewChatPage />)}
        {ready && page.name === "chat" && <ChatPage key={page.id} id={page.id} />}
        {ready && page.name === "settings" && <SettingsPage page={page} />}
        {ready && page.name === "library" && <LibraryPage page={page} />}
      </main>
      {ready && <Dialogs />}
      <Palette />
      <Toasts />
    </DirectionProvider>
  );
}

/** The dialogs that can open over any page. Each one's code loads when it is first needed. */
function Dialogs() {
  const hasIncoming = useIncoming(({ waiting }) => waiting.length > 0);
  const importSource = useImportDialog(({ source }) => source);
  const recipeDialog = useRecipeDialog(({ shown }) => shown);
  const restoreReport = useRestored(({ report }) => report);
  const shareTarget = useSharing(({ chatId, link }) => chatId ?? link);
  return (
    <>
      {hasIncoming && <IncomingDialog />}
      {importSource && <ImportDialogs />}
      {recipeDialog && <RecipeDialogs />}
      {restoreReport && <RestoredDialog />}
      {shareTarget && <ShareDialogs />}
    </>
  );
}
