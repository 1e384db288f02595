import { Folder } from "lucide-react";
import { t } from "../../locales/index";
import { Button } from "../../ui/Button";
import { baseName } from "../files/paths";
import { usePathChooser } from "./usePathChooser";

/** A folder can bring recipes, skills and plugins of its own. This picks the folder to include. */
export function FolderScope({ folder, onChange }: { folder: string; onChange(folder: string): void }) {
  const chooser = usePathChooser(onChange);
  return (
    <div className="-ms-2.5">
      <Button small variant="quiet" icon={Folder} onClick={() => chooser.choose(folder)}>
        {folder ? t("library.withFolder", { name: baseName(folder) }) : t("library.addFolder")}
      </Button>
      {chooser.dialog}
    </div>
  );
}
