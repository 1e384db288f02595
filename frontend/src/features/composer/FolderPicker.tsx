import { ExternalLink, Folder, FolderOpen, FolderPlus } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { api } from "../../bridge";
import { t } from "../../locales";
import { newestFirst, useSession } from "../../state/session";
import { Menu, MenuItem } from "../../ui/Menu";
import { toastOnError } from "../../ui/Toasts";
import { baseName } from "../files/paths";
import { usePathChooser } from "../form/usePathChooser";
import { Chip } from "./Chip";

const recentCount = 3;

interface Props {
  /** This is empty for a new chat that is to get a folder of its own. */
  folder: string;
  /** Whether the chat is yet to start. */
  isNew: boolean;
  onChange(folder: string): void;
}

export function FolderPicker({ folder, isNew, onChange }: Props) {
  const chooser = usePathChooser(onChange);
  const recent = useSession(
    useShallow((state) =>
      [...new Set(newestFirst(state.chats).map((chat) => chat.folder))]
        .filter((used) => used && used !== folder)
        .slice(0, recentCount),
    ),
  );
  return (
    <>
      <Menu side="top" trigger={<Chip kind="folder" value={folder ? baseName(folder) : t("folder.none")} />}>
        <MenuItem icon={FolderOpen} label={t("folder.choose")} onClick={() => chooser.choose(folder)} />
        {folder && (
          <MenuItem
            icon={ExternalLink}
            label={t("folder.show")}
            hint={folder}
            onClick={() => toastOnError(api.desktop.openFile(folder))}
          />
        )}
        {isNew &&
          recent.map((used) => (
            <MenuItem key={used} icon={Folder} label={baseName(used)} onClick={() => onChange(used)} />
          ))}
        {isNew && (
          <MenuItem
            icon={FolderPlus}
            label={t("folder.own")}
            hint={t("folder.ownAbout")}
            checked={!folder}
            onClick={() => onChange("")}
          />
        )}
      </Menu>
      {chooser.dialog}
    </>
  );
}
