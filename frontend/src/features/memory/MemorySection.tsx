import { Pencil, Pin, PinOff, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Note } from "../../bridge";
import { t } from "../../locales";
import { useExtensionsVersion, usePrefs } from "../../state/prefs";
import { useAction, useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Field";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { toast, toastOnError } from "../../ui/Toasts";
import { baseName } from "../files/paths";

type Draft = Pick<Note, "id" | "text" | "folder">;

export function MemorySection() {
  const { value: notes, problem } = useLoaded(api.memory.list, useExtensionsVersion());
  const leftOut = new Set(useLoaded(api.memory.leftOut, useExtensionsVersion()).value);
  const [draft, setDraft] = useState<Draft>();
  const add = (
    <Button small icon={Plus} onClick={() => setDraft({ id: "", text: "", folder: "" })}>
      {t("memory.add")}
    </Button>
  );
  return (
    <>
      <AboutMe />
      <Section title={t("memory.title")} about={t(leftOut.size > 0 ? "memory.aboutSome" : "memory.about")} action={add}>
        {problem && <ProblemNote problem={problem} />}
        <Panel>
          {notes?.length === 0 && <p className="px-4 py-3 text-ui text-muted">{t("memory.none")}</p>}
          {notes?.map((note) => (
            <Row key={note.id} title={note.text} about={<NoteScope note={note} leftOut={leftOut.has(note.id)} />}>
              {(leftOut.size > 0 || note.pinned) && (
                <IconButton
                  label={t(note.pinned ? "chats.unpin" : "chats.pin")}
                  icon={note.pinned ? PinOff : Pin}
                  onClick={() => toastOnError(api.memory.pin(note.id, !note.pinned))}
                />
              )}
              <IconButton label={t("memory.edit")} icon={Pencil} onClick={() => setDraft(note)} />
              <IconButton label={t("memory.forget")} icon={Trash2} onClick={() => toastOnError(forget(note))} />
            </Row>
          ))}
        </Panel>
      </Section>
      {draft && <NoteDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </>
  );
}

/** Which chats know a note. */
function NoteScope({ note: { folder }, leftOut }: { note: Note; leftOut: boolean }) {
  return (
    <span className="flex flex-wrap gap-x-3">
      {folder ? t("memory.inFolder", { name: baseName(folder) }) : t("memory.everywhere")}
      {leftOut && <span className="text-caution">{t("memory.leftOut")}</span>}
    </span>
  );
}

async function forget(note: Note): Promise<void> {
  await api.memory.forget(note.id);
  toast({
    text: t("memory.forgotten"),
    action: { label: t("undo"), run: () => toastOnError(api.memory.putBack(note)) },
  });
}

function AboutMe() {
  const [text, setText] = useState(usePrefs().aboutMe);
  const { run, busy, problem } = useAction();
  const save = () => run(() => api.preferences.setAboutMe(text).then(() => toast({ text: t("facts.saved") })));
  return (
    <Form onSubmit={save} className="flex flex-col gap-1">
      <TextField
        prose
        rows={3}
        label={t("memory.aboutMe")}
        hint={t("memory.aboutMeHint")}
        value={text}
        onChange={setText}
      />
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button type="submit" busy={busy}>
          {t("memory.save")}
        </Button>
      </Actions>
    </Form>
  );
}

function NoteDialog({ draft: { id, folder, ...draft }, onClose }: { draft: Draft; onClose(): void }) {
  const [text, setText] = useState(draft.text);
  const { run, busy, problem } = useAction();
  return (
    <Dialog title={t(id ? "memory.edit" : "memory.add")} onClose={onClose}>
      <Form className="flex flex-col gap-4" onSubmit={() => run(() => api.memory.save(id, text, folder).then(onClose))}>
        <TextField prose autoFocus required rows={4} label={t("memory.note")} value={text} onChange={setText} />
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t("memory.save")}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
