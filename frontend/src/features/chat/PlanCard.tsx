import { ListOrdered } from "lucide-react";
import { useState } from "react";
import { api } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions, Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";
import { toastOnError } from "../../ui/Toasts";

/** The choice that ends the planning. `plan` is unset if the model has given none. */
export function PlanCard({ chatId, plan }: { chatId: string; plan?: string }) {
  const [editing, setEditing] = useState(false);
  return (
    <fieldset
      aria-label={t("plan.title")}
      className="flex flex-wrap items-center gap-x-3 gap-y-2 rounded-xl border bg-raised px-4 py-3 text-ui"
    >
      <ListOrdered aria-hidden size={16} className="shrink-0 text-accent" />
      <p className="min-w-40 flex-1">{t("plan.about")}</p>
      <div className="flex gap-2">
        <Button small variant="quiet" onClick={() => toastOnError(api.chats.dropPlan(chatId))}>
          {t("plan.drop")}
        </Button>
        {plan && (
          <>
            <Button small onClick={() => setEditing(true)}>
              {t("plan.edit")}
            </Button>
            <Button small variant="primary" onClick={() => toastOnError(api.chats.send(chatId, "/go", []))}>
              {t("plan.accept")}
            </Button>
          </>
        )}
      </div>
      {editing && plan && <PlanEditor chatId={chatId} plan={plan} onClose={() => setEditing(false)} />}
    </fieldset>
  );
}

function PlanEditor({ chatId, plan, onClose }: { chatId: string; plan: string; onClose(): void }) {
  const [text, setText] = useState(plan);
  const { run, busy, problem } = useAction();
  return (
    <Dialog title={t("plan.edit")} onClose={onClose}>
      <Form
        className="flex flex-col gap-4"
        onSubmit={() => run(() => api.chats.send(chatId, `/go ${t("plan.edited")}\n\n${text.trim()}`, []))}
      >
        <TextField prose autoFocus required rows={10} label={t("plan.title")} value={text} onChange={setText} />
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t("plan.accept")}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
