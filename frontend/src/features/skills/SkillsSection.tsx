import { Ellipsis, FolderOpen, Pencil, Plus, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Skill, type SwitchedSkill } from "../../bridge";
import { t } from "../../locales";
import { invalidateLibrary, useLibraryVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Field, TextField } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toastOnError } from "../../ui/Toasts";
import { usePathChooser } from "../form/usePathChooser";

type Draft = Pick<Skill, "folder" | "name" | "description" | "body">;

export function SkillsSection({ folder }: { folder: string }) {
  const { value: all, problem } = useLoaded(
    useCallback(() => api.skills.all(folder), [folder]),
    useLibraryVersion(),
  );
  const [draft, setDraft] = useState<Draft>();
  const files = usePathChooser(
    (path) => toastOnError(api.skills.add(path).then(invalidateLibrary)),
    [".md", ".zip", ".skill"],
  );
  const actions = (
    <div className="flex gap-2">
      <Button small variant="quiet" onClick={() => files.choose("")}>
        {t("backup.importButton")}
      </Button>
      <Button small icon={Plus} onClick={() => setDraft({ folder: "", name: "", description: "", body: "" })}>
        {t("skills.new")}
      </Button>
    </div>
  );
  return (
    <Section title={t("library.skills")} about={t("skills.about")} action={actions}>
      {problem && <ProblemNote problem={problem} />}
      <Panel>
        {all?.map((one) => (
          <SkillRow key={one.skill.name} {...one} onEdit={() => setDraft(one.skill)} />
        ))}
      </Panel>
      {files.dialog}
      {draft && <SkillDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </Section>
  );
}

function SkillRow({
  skill: { name, description, origin, folder, fault },
  on,
  onEdit,
}: SwitchedSkill & { onEdit(): void }) {
  const [removing, setRemoving] = useState(false);
  const about = (
    <>
      <p dir="auto" className={fault ? "text-danger" : "line-clamp-2"}>
        {fault ? t("skills.fault", { fault }) : description}
      </p>
      {origin !== "own" && <p className="text-xs">{t(`skills.from.${origin}`)}</p>}
    </>
  );
  return (
    <fieldset aria-label={name} className="min-w-0">
      <Row title={name} about={about}>
        {folder && (
          <Menu trigger={<IconButton label={t("chats.options", { title: name })} icon={Ellipsis} />}>
            {origin === "own" && !fault && <MenuItem icon={Pencil} label={t("edit")} onClick={onEdit} />}
            <MenuItem
              icon={FolderOpen}
              label={t("files.reveal")}
              onClick={() => toastOnError(api.desktop.openFile(folder))}
            />
            {origin === "own" && <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => setRemoving(true)} />}
          </Menu>
        )}
        {!fault && (
          <Switch
            label={name}
            checked={on}
            onChange={(wanted) => toastOnError(api.skills.switch(name, wanted).then(invalidateLibrary))}
          />
        )}
      </Row>
      {removing && (
        <ConfirmDialog
          title={t("library.deleteTitle", { title: name })}
          text={t("library.deleteText")}
          verb={t("chats.delete")}
          onConfirm={() => api.skills.remove(folder).then(invalidateLibrary)}
          onClose={() => setRemoving(false)}
        />
      )}
    </fieldset>
  );
}

function SkillDialog({ draft, onClose }: { draft: Draft; onClose(): void }) {
  const [{ folder, name, description, body }, setForm] = useState(draft);
  const set = (field: keyof Draft) => (value: string) => setForm((form) => ({ ...form, [field]: value }));
  const save = () => api.skills.save(folder, name, description, body).then(invalidateLibrary).then(onClose);
  return (
    <FormDialog title={folder ? name : t("skills.new")} verb={t("memory.save")} onSubmit={save} onClose={onClose}>
      {!folder && <Field autoFocus required label={t("recipes.name")} value={name} onChange={set("name")} />}
      <Field
        required
        dir="auto"
        label={t("skills.when")}
        hint={t("skills.whenHint")}
        value={description}
        onChange={set("description")}
      />
      <TextField prose required rows={8} label={t("skills.how")} value={body} onChange={set("body")} />
    </FormDialog>
  );
}
