import { ChevronDown, Clock, Infinity as Ever } from "lucide-react";
import { useState } from "react";
import type { Action, Approval } from "../../bridge";
import { formatAction, formatPhrase, t } from "../../locales";
import { useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { Diff } from "../../ui/Diff";
import { DockedBody } from "../../ui/DockedDialog";
import { EffectLine } from "../../ui/EffectLine";
import { Form, Input } from "../../ui/Field";
import { Menu, MenuItem } from "../../ui/Menu";
import { grantText } from "../trust/grants";
import type { BodyProps } from "./body";
import { MoveList } from "./MoveList";
import { Overview, PreviewView } from "./PreviewView";

/** All the calls of an approval use one tool, so the first speaks for them. */
function actionOf(approval: Approval): Action {
  return approval.action ?? approval.previews[0]?.action ?? { verb: "use", object: "" };
}

export function approvalTitle(approval: Approval): string {
  const action = actionOf(approval);
  const count = approval.previews.length;
  if (count === 1 || approval.action) return formatAction(action, "ask");
  return t(`action.${action.verb}.askMany`, { count, object: action.object });
}

interface Props extends BodyProps {
  approval: Approval;
  folder: string;
}

export function ApprovalBody({ approval, folder, armed, onAnswer }: Props) {
  const { previews, folders, warnings, changed, undo } = approval;
  const { source } = actionOf(approval);
  const who = approval.outside ? "approval.agent" : "approval.source";
  // The calls of a batch tool make one list.
  const isOneList = approval.action && previews.every(({ threats, effects }) => !threats && !effects);
  const several = previews.length > 1 && !isOneList;
  return (
    <>
      <div className="flex shrink-0 flex-col gap-1 px-5 pb-3 text-ui empty:hidden">
        {folders.map((path) => (
          <EffectLine key={path} text={t("dialog.otherFolder", { path })} grave />
        ))}
        {warnings.map(({ phrase, grave }) => (
          <EffectLine key={phrase.key} text={formatPhrase(phrase)} grave={grave} />
        ))}
      </div>
      {several && <Overview previews={previews} />}
      <DockedBody>
        {changed && (
          <div className="flex flex-col gap-2 text-ui">
            <EffectLine text={t("dialog.toolChanged")} grave />
            <Diff diff={changed} />
          </div>
        )}
        {isOneList ? (
          <MoveList moves={previews.flatMap(({ moves = [] }) => moves)} folder={folder} />
        ) : (
          previews.map((preview, i) => (
            <PreviewView
              key={preview.callId}
              preview={preview}
              folder={folder}
              position={several ? t("approval.position", { number: i + 1, count: previews.length }) : undefined}
            />
          ))
        )}
      </DockedBody>
      <div className="flex shrink-0 flex-col gap-2 border-t px-5 py-3">
        <p className={`text-sm ${undo.grave ? "font-medium text-danger" : "text-muted"}`}>
          {source && `${t(who, { name: source })} `}
          {formatPhrase(undo.phrase)}
        </p>
        <Answers approval={approval} armed={armed} onAnswer={onAnswer} />
      </div>
    </>
  );
}

function Answers({ approval, armed, onAnswer }: BodyProps & { approval: Approval }) {
  const [note, setNote] = useState<string>();
  const decline = () => onAnswer({ choice: "no", text: note?.trim() });
  if (note !== undefined) {
    return (
      <Form onSubmit={decline} className="flex gap-2">
        <Input
          autoFocus
          aria-label={t("approval.note")}
          placeholder={t("approval.note")}
          value={note}
          onChange={setNote}
        />
        <Button variant="quiet" onClick={() => setNote(undefined)}>
          {t("back")}
        </Button>
        <Button type="submit">{t("approval.sendNote")}</Button>
      </Form>
    );
  }
  const trigger = (
    <Button small variant="quiet" disabled={!armed}>
      {t("approval.dontAsk")}
      <ChevronDown aria-hidden size={14} />
    </Button>
  );
  return (
    <div className="flex flex-wrap items-center justify-end gap-2">
      <div className="-ms-2.5 me-auto flex">
        {approval.offers.length > 0 && (
          <Menu side="top" trigger={trigger}>
            {approval.offers.map((grants, offer) => (
              <MenuItem
                key={JSON.stringify(grants)}
                icon={grants[0]?.chatId ? Clock : Ever}
                label={scopeOf(grants[0]?.chatId)}
                hint={grants.map(grantText).join("; ")}
                onClick={() => onAnswer({ choice: "always", offer })}
              />
            ))}
          </Menu>
        )}
        <Button small variant="quiet" disabled={!armed} onClick={() => setNote("")}>
          {t("approval.addNote")}
        </Button>
      </div>
      <Button disabled={!armed} onClick={decline}>
        {t("approval.no")}
      </Button>
      <Button variant="primary" className="min-w-20" disabled={!armed} onClick={() => onAnswer({ choice: "yes" })}>
        {formatAction(actionOf(approval), "button")}
      </Button>
    </div>
  );
}

function scopeOf(grantee?: string): string {
  if (!grantee) return t("grant.always");
  const isSchedule = Object.values(useSession.getState().chats).some(({ schedule }) => schedule === grantee);
  return t(isSchedule ? "grant.thisSchedule" : "grant.thisChat");
}
