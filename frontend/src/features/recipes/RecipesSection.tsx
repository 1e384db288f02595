import { CalendarClock, Download, Ellipsis, Link2, Pencil, Plus, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api, copyText, type RecipeListing } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useLibraryVersion } from "../../state/prefs";
import { recipeEndings, showRecipeDialog } from "../../state/recipes";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toast, toastOnError } from "../../ui/Toasts";
import { toastSaved } from "../files/saved";
import { usePathChooser } from "../form/usePathChooser";

export function RecipesSection({ folder }: { folder: string }) {
  const { value: all, problem } = useLoaded(
    useCallback(() => api.recipes.all(folder), [folder]),
    useLibraryVersion(),
  );
  const [importing, setImporting] = useState(false);
  const rows = (starters: boolean) =>
    all
      ?.filter(({ starter }) => starter === starters)
      .map((one) => <RecipeRow key={one.ref} recipe={one} folder={folder} />);
  const actions = (
    <div className="flex gap-2">
      <Button small variant="quiet" onClick={() => setImporting(true)}>
        {t("backup.importButton")}
      </Button>
      <Button small icon={Plus} onClick={() => showRecipeDialog({ kind: "edit" })}>
        {t("recipes.new")}
      </Button>
    </div>
  );
  return (
    <>
      <Section title={t("recipes.yours")} about={t("recipes.about")} action={actions}>
        {problem && <ProblemNote problem={problem} />}
        <Panel>
          {rows(false)?.length === 0 && <p className="px-4 py-3 text-ui text-muted">{t("recipes.none")}</p>}
          {rows(false)}
        </Panel>
      </Section>
      <Section title={t("recipes.starters")}>
        <Panel>{rows(true)}</Panel>
      </Section>
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </>
  );
}

function RecipeRow({
  recipe: { ref, title, description, own, starter, trusted, problem },
  folder,
}: {
  recipe: RecipeListing;
  folder: string;
}) {
  const [removing, setRemoving] = useState(false);
  const setup = folder ? { folder } : {};
  const edit = () =>
    toastOnError(api.recipes.preview(ref, folder).then((preview) => showRecipeDialog({ kind: "edit", preview })));
  const copyLink = () =>
    api.recipes
      .link(ref, folder)
      .then(copyText)
      .then(() => toast({ text: t("recipes.linkCopied") }));
  return (
    <fieldset aria-label={title} className="min-w-0">
      <Row title={title} about={problem ? formatPhrase(problem.phrase) : description}>
        <Button small onClick={problem && own ? edit : () => showRecipeDialog({ kind: "open", ref, setup })}>
          {t(trusted ? "recipes.use" : "recipes.look")}
        </Button>
        {(trusted || own) && (
          <Menu trigger={<IconButton label={t("chats.options", { title })} icon={Ellipsis} />}>
            <MenuItem
              icon={CalendarClock}
              label={t("schedules.add")}
              onClick={() => showRecipeDialog({ kind: "schedule", ref, setup })}
            />
            <MenuItem icon={Pencil} label={t(own ? "edit" : "recipes.editCopy")} onClick={edit} />
            <MenuItem icon={Link2} label={t("recipes.copyLink")} onClick={() => toastOnError(copyLink())} />
            <MenuItem
              icon={Download}
              label={t("recipes.export")}
              onClick={() => toastOnError(api.recipes.export(ref, folder).then(toastSaved))}
            />
            {!starter && <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => setRemoving(true)} />}
          </Menu>
        )}
      </Row>
      {removing && (
        <ConfirmDialog
          title={t("library.deleteTitle", { title })}
          text={t(own ? "library.deleteText" : "recipes.forgetText")}
          verb={t("chats.delete")}
          onConfirm={() => api.recipes.remove(ref)}
          onClose={() => setRemoving(false)}
        />
      )}
    </fieldset>
  );
}

function ImportDialog({ onClose }: { onClose(): void }) {
  const [link, setLink] = useState("");
  async function open(ref: string) {
    onClose();
    showRecipeDialog({ kind: "open", ref: ref.trim() });
  }
  const files = usePathChooser(open, recipeEndings);
  return (
    <FormDialog
      title={t("recipes.import")}
      verb={t("recipes.look")}
      extraButton={<Button onClick={() => files.choose("")}>{t("form.choose.file")}</Button>}
      onSubmit={() => open(link)}
      onClose={onClose}
    >
      <Field
        autoFocus
        required
        label={t("recipes.link")}
        hint={t("recipes.linkHint")}
        value={link}
        onChange={setLink}
      />
      {files.dialog}
    </FormDialog>
  );
}
