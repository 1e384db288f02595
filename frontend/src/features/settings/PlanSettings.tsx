import { useState } from "react";
import { api, type FoundService, problemOf, type Service } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Dialog } from "../../ui/Dialog";
import { Row } from "../../ui/Panel";
import { toast, toastOnError } from "../../ui/Toasts";
import { Destination, routeOfService } from "../connect/Destination";
import { manageUsage, PlanLabel, PlanSignIn } from "../connect/Plan";

/** Signs out of the plan. Its row goes even if OpenAI has not confirmed the sign-out, so a toast says that. */
async function signOut(plan: Service): Promise<void> {
  try {
    await api.models.disconnect(plan.id);
  } catch (error) {
    const { phrase, remedy } = problemOf(error);
    if (remedy !== "plan") throw error;
    toast({ text: formatPhrase(phrase), action: { label: t("plan.openSettings"), run: () => manageUsage(plan) } });
  }
}

/** The user's ChatGPT plan among the connected services. */
export function PlanRow({ plan, onSignIn }: { plan: Service; onSignIn(): void }) {
  const [leaving, setLeaving] = useState(false);
  const about = (
    <>
      <Destination route={routeOfService(plan)} />
      <PlanLabel provider={plan.id} className="flex-wrap" />
    </>
  );
  return (
    <Row title={[plan.title, plan.account].filter(Boolean).join(" · ")} about={about}>
      <Button small onClick={onSignIn}>
        {t("plan.change")}
      </Button>
      {plan.saved && (
        <Button small variant="quiet" onClick={() => setLeaving(true)}>
          {t("plan.signOut")}
        </Button>
      )}
      {leaving && (
        <ConfirmDialog
          title={t("plan.signOutTitle")}
          text={t("plan.signOutAbout")}
          verb={t("plan.signOut")}
          onConfirm={() => signOut(plan)}
          onClose={() => setLeaving(false)}
        />
      )}
    </Row>
  );
}

/** Signs in again, or as someone else. */
export function PlanDialog({ plan, onClose }: { plan: Service; onClose(): void }) {
  const { model } = usePrefs();
  function finish({ suggested }: FoundService) {
    // Signing out may have left new chats without a model.
    if (!model.name) toastOnError(api.preferences.setModel({ provider: plan.id, name: suggested }));
    toast({ text: t("models.works", { name: plan.title }) });
    onClose();
  }
  return (
    <Dialog title={plan.title} onClose={onClose}>
      <PlanSignIn backLabel={t("cancel")} onBack={onClose} onConnected={finish} />
    </Dialog>
  );
}
