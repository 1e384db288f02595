import { Plus } from "lucide-react";
import { useState } from "react";
import { api, type Service } from "../../bridge";
import { t } from "../../locales";
import { navigate } from "../../state/navigation";
import { usePrefs } from "../../state/prefs";
import { Button } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Dialog } from "../../ui/Dialog";
import { Panel, Row, Section } from "../../ui/Panel";
import { toast, toastOnError } from "../../ui/Toasts";
import { AgentForm } from "../connect/AgentForm";
import { Connect } from "../connect/Connect";
import { ConnectForm } from "../connect/ConnectForm";
import { Destination, type Route, routeOfService, useRoute } from "../connect/Destination";
import { ModelPicker } from "../connect/ModelPicker";
import { PlanDialog, PlanRow } from "./PlanSettings";

const openForm = (connect?: string) => navigate({ name: "settings", section: "models", connect });

export function ModelsSection({ connect }: { connect?: string }) {
  const { model, modelPinned, services, unprotected } = usePrefs();
  const route = useRoute(model);
  const connected = services.filter((service) => service.connected);
  // A service that is known to pass the text on is more than a program on this computer.
  const routeOfRow = (service: Service) =>
    service.id === model.provider && route?.host ? route : routeOfService(service);
  return (
    <>
      <Section
        title={t("models.default")}
        about={modelPinned ? t("settings.pinned", { variable: "GANDER_MODEL" }) : t("models.defaultAbout")}
      >
        <Panel>
          <Row title={model.name || t("models.none")} about={route && <Destination route={route} />}>
            <ModelPicker
              value={model}
              onChange={(picked) => toastOnError(api.preferences.setModel(picked))}
              trigger={
                <Button small disabled={modelPinned}>
                  {t("models.change")}
                </Button>
              }
            />
          </Row>
        </Panel>
      </Section>
      <Section
        title={t("models.services")}
        about={t(unprotected ? "models.servicesUnprotected" : "models.servicesAbout")}
        action={
          <Button small icon={Plus} onClick={() => openForm("")}>
            {t("models.connect")}
          </Button>
        }
      >
        <Panel>
          {connected.length === 0 && <p className="px-4 py-3 text-ui text-muted">{t("models.noServices")}</p>}
          {connected.map((service) =>
            service.plan ? (
              <PlanRow key={service.id} plan={service} onSignIn={() => openForm(service.id)} />
            ) : (
              <ConnectedRow key={service.id} service={service} route={routeOfRow(service)} />
            ),
          )}
        </Panel>
      </Section>
      {connect !== undefined && <ConnectDialog service={services.find((service) => service.id === connect)} />}
    </>
  );
}

function ConnectedRow({ service, route }: { service: Service; route: Route }) {
  const [leaving, setLeaving] = useState(false);
  const local = service.id === "local";
  const editLabel = t(service.keyUrl ? "remedy.key" : "models.edit");
  return (
    <Row
      title={service.title}
      about={service.command ? t("agent.uncovered", { name: service.title }) : <Destination route={route} />}
    >
      <Button small onClick={() => openForm(service.id)}>
        {local ? t("local.add") : editLabel}
      </Button>
      {service.saved && (
        <Button small variant="quiet" onClick={() => setLeaving(true)}>
          {t("models.disconnect")}
        </Button>
      )}
      {leaving && (
        <ConfirmDialog
          title={t("models.disconnectTitle", { name: service.title })}
          text={t(local ? "local.removeAbout" : "models.disconnectAbout")}
          verb={t("models.disconnect")}
          onConfirm={() => api.models.disconnect(service.id)}
          onClose={() => setLeaving(false)}
        />
      )}
    </Row>
  );
}

function ConnectDialog({ service }: { service?: Service }) {
  const close = () => openForm();
  if (service?.plan) return <PlanDialog plan={service} onClose={close} />;
  const ServiceForm = service?.command ? AgentForm : ConnectForm;
  return (
    <Dialog title={service?.title ?? t("models.connect")} onClose={close}>
      {service && service.id !== "local" ? (
        <ServiceForm
          service={service}
          backLabel={t("cancel")}
          onBack={close}
          onConnected={() => {
            toast({ text: t("models.works", { name: service.title }) });
            close();
          }}
        />
      ) : (
        <Connect start={service && "local"} finishLabel={t("models.useForNew")} onDone={close} />
      )}
    </Dialog>
  );
}
