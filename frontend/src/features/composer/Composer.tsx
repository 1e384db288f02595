import clsx from "clsx";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import type { ChatOptions, SettingsChange } from "../../bridge";
import { t } from "../../locales";
import { attach, attachData, detach, useAttachments } from "../../state/attachments";
import { composerBox, composerId, focusComposer, setDraft, suggestDraft, useDrafts } from "../../state/drafts";
import { useAction } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { isComposing } from "../../ui/keys";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";
import { Destination, useAgent, useRoute } from "../connect/Destination";
import { ModelPicker } from "../connect/ModelPicker";
import { PlanLabel } from "../connect/Plan";
import { FileChips } from "../files/FileChips";
import { usePathChooser } from "../form/usePathChooser";
import { Chip } from "./Chip";
import { DirectivePicker, directiveOf } from "./DirectivePicker";
import { FolderPicker } from "./FolderPicker";
import { ModePicker } from "./ModePicker";
import { useCommands } from "./useCommands";

interface Props {
  draftKey: string;
  /** Unset for a chat that is yet to start. */
  chatId?: string;
  setup: ChatOptions;
  onChange(change: SettingsChange): void;
  onSend(text: string, files: string[]): Promise<void>;
  /** Set while the chat works. */
  onStop?(): void;
  /** Set while the text is the answer to a question. */
  answering?: boolean;
}

export function Composer({ draftKey, chatId = "", setup, onChange, onSend, onStop, answering }: Props) {
  const text = useDrafts((drafts) => drafts[draftKey] ?? "");
  // The route is loaded again when a task starts or ends, because a reply may reveal that the service is a gateway.
  const route = useRoute(setup.model, onStop ? 1 : 0);
  const agent = useAgent(setup.model);
  const { run, busy, problem } = useAction();
  const directive = directiveOf(text);
  const files = useAttachments((all) => (answering ? undefined : all[draftKey])) ?? [];
  const chooser = usePathChooser((path) => attach(draftKey, [path]), []);
  const filled = text.trim() !== "" || files.length > 0;
  const ready = filled && !busy;

  const commands = useCommands(answering ? "" : text, chatId, setup.folder, (written) =>
    suggestDraft(draftKey, written),
  );

  function changeFolder(folder: string) {
    onChange({ folder });
    focusComposer();
  }

  function send() {
    if (!ready) return;
    focusComposer();
    void run(async () => {
      await onSend(text.trim(), files);
      detach(draftKey, files);
      // The text goes only once it is stored, and what was typed meanwhile stays.
      setDraft(draftKey, useDrafts.getState()[draftKey]?.replace(text, "") ?? "");
    });
  }

  return (
    <div className="flex flex-col gap-2">
      {problem && <ProblemNote problem={problem} />}
      <div className="relative rounded-2xl border bg-raised transition-colors focus-within:border-edge">
        {commands.menu}
        {chooser.dialog}
        <FileChips files={files} className="px-3 pt-3" onRemove={(file) => detach(draftKey, [file])} />
        <MessageBox
          onFiles={(pasted) => toastOnError(attachData(draftKey, pasted))}
          text={text}
          placeholder={t(answering ? "composer.answerPlaceholder" : "composer.placeholder")}
          onChange={(typed) => setDraft(draftKey, typed)}
          commands={commands}
          onEnter={send}
        />
        <div className="flex items-center p-2 pt-0">
          <FolderPicker folder={setup.folder} isNew={!chatId} onChange={changeFolder} />
          <ModelPicker
            value={setup.model}
            onChange={(model) => onChange({ model })}
            trigger={<Chip kind="model" value={setup.model.name || t("models.none")} />}
            finalFocus={composerBox}
          />
          <ModePicker mode={setup.mode} onChange={(mode) => onChange({ mode })} />
          <div className="ms-auto flex shrink-0 items-center gap-1 ps-1">
            {!answering && (
              <IconButton label={t("files.attach")} icon={Paperclip} onClick={() => chooser.choose(setup.folder)} />
            )}
            {!answering && <DirectivePicker text={text} onChange={(written) => setDraft(draftKey, written)} />}
            {onStop && (
              // Stop takes the place of Send, so the second half of a double click must not count.
              <Button
                small
                icon={Square}
                className="*:scale-75 *:fill-current"
                onClick={({ detail }) => detail < 2 && onStop()}
              >
                {t("composer.stop")}
              </Button>
            )}
            {(!onStop || filled) && (
              <IconButton
                label={t("composer.send")}
                icon={ArrowUp}
                variant="primary"
                disabled={!ready}
                onClick={send}
              />
            )}
          </div>
        </div>
      </div>
      <p className={clsx("flex justify-center text-xs text-muted", directive ? "h-4" : "min-h-4 flex-wrap")}>
        {directive && <span className="me-3 truncate">{t(`command.${directive}.about`)}</span>}
        {agent ? (
          <span className="truncate">{t("agent.uncovered", { name: agent.title })}</span>
        ) : (
          route && <Destination route={route} />
        )}
        {!directive && <PlanLabel provider={setup.model.provider} className="ms-3 shrink-0" />}
      </p>
    </div>
  );
}

interface BoxProps {
  text: string;
  placeholder: string;
  onChange(text: string): void;
  commands: ReturnType<typeof useCommands>;
  onEnter(): void;
  onFiles(files: File[]): void;
}

function MessageBox({ text, placeholder, onChange, commands, onEnter, onFiles }: BoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  return (
    <textarea
      ref={box}
      id={composerId}
      dir={text ? "auto" : undefined}
      rows={1}
      aria-label={t("composer.label")}
      aria-activedescendant={commands.activeOption}
      placeholder={placeholder}
      value={text}
      onChange={(event) => onChange(event.target.value)}
      onPaste={(event) => {
        const clipboard = event.clipboardData;
        // Text that is copied from a document often comes as a picture too, and is pasted as text.
        const isRichText = clipboard.types.includes("text/html") && clipboard.getData("text/plain") !== "";
        if (clipboard.files.length === 0 || isRichText) return;
        event.preventDefault();
        onFiles([...clipboard.files]);
      }}
      onKeyDown={(event) => {
        if (isComposing(event)) return;
        if (commands.handleKey(event)) return event.preventDefault();
        if (event.key !== "Enter" || event.shiftKey) return;
        event.preventDefault();
        onEnter();
      }}
      className="block max-h-[30vh] w-full resize-none px-4.5 pt-3 pb-2 outline-none"
    />
  );
}
