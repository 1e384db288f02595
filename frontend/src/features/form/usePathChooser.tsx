import { CornerLeftUp, File, Folder, type LucideIcon } from "lucide-react";
import { useCallback, useState } from "react";
import { api, inWindow } from "../../bridge";
import { t } from "../../locales";
import { useAction, useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { baseName } from "../files/paths";

/**
 * Asks for a folder, or for a file if there are `endings` (any file, if that is empty). The window has the system's
 * dialog. A browser has ours, because its own does not give a page the path.
 */
export function usePathChooser(onChosen: (path: string) => void, endings?: string[]) {
  const [start, setStart] = useState<string>();
  function choose(from: string) {
    if (inWindow()) {
      const picking = endings ? api.desktop.pickFile(from, endings) : api.desktop.pickFolder(from);
      toastOnError(picking.then((path) => path && onChosen(path)));
    } else {
      // If the folder to start from cannot be listed, the dialog starts from the default one.
      api.desktop.browse(from).then(
        () => setStart(from),
        () => setStart(""),
      );
    }
  }
  function finish(path: string) {
    onChosen(path);
    setStart(undefined);
  }
  const dialog = start !== undefined && (
    <PathDialog start={start} endings={endings} onChosen={finish} onClose={() => setStart(undefined)} />
  );
  return { choose, dialog };
}

interface Props {
  start: string;
  endings?: string[];
  onChosen(path: string): void;
  onClose(): void;
}

function PathDialog({ start, endings, onChosen, onClose }: Props) {
  const [path, setPath] = useState(start);
  const { value: shown } = useLoaded(useCallback(() => api.desktop.browse(path), [path]));
  const { run, problem } = useAction();
  function submit() {
    // A file is chosen by clicking it, so only a folder is submitted.
    if (endings) return;
    void run(async () => {
      const listing = await api.desktop.browse(path);
      onChosen(listing.path);
    });
  }
  const fits = (file: string) => endings?.length === 0 || endings?.some((end) => file.toLowerCase().endsWith(end));

  return (
    <Dialog title={t(endings ? "dialog.file" : "dialog.folder")} onClose={onClose}>
      <Form onSubmit={submit} className="flex flex-col gap-3">
        <Field label={t("folder.path")} value={path} placeholder={shown?.path} onChange={setPath} />
        <div className="h-56">
          <Panel className="max-h-full overflow-y-auto empty:hidden">
            {shown && shown.parent !== shown.path && (
              <PathRow icon={CornerLeftUp} name={t("folder.up")} onClick={() => setPath(shown.parent)} />
            )}
            {shown?.children.map((child) => (
              <PathRow key={child} icon={Folder} name={baseName(child)} onClick={() => setPath(child)} />
            ))}
            {shown?.files.filter(fits).map((file) => (
              <PathRow key={file} icon={File} name={baseName(file)} onClick={() => onChosen(file)} />
            ))}
          </Panel>
        </div>
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          {!endings && (
            <Button type="submit" variant="primary">
              {t("folder.use")}
            </Button>
          )}
        </Actions>
      </Form>
    </Dialog>
  );
}

function PathRow({ icon: Icon, name, onClick }: { icon: LucideIcon; name: string; onClick(): void }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex w-full items-center gap-2.5 px-3 py-2 text-start text-ui -outline-offset-2 hover:bg-wash"
    >
      <Icon aria-hidden size={16} className="shrink-0 text-muted" />
      <span className="truncate">{name}</span>
    </button>
  );
}
