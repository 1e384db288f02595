import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, type FoundService, type Option, type Service } from "../../bridge";
import { t } from "../../locales";
import { formatPrice } from "../../locales/money";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { RadioRows } from "../../ui/Choices";
import { Actions } from "../../ui/Dialog";
import { Input } from "../../ui/Field";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { AgentForm } from "./AgentForm";
import { ConnectForm } from "./ConnectForm";
import { formatRoute, routeOf } from "./Destination";
import { LocalModelForm, PullForm } from "./Downloads";
import { matching } from "./ModelPicker";
import { PlanNote, PlanSignIn } from "./Plan";
import { ServiceList, ServiceSearch } from "./ServiceList";

type Stage =
  | { name: "services" | "search" | "local" | "plan" }
  | { name: "form" | "agent"; service?: Service }
  | { name: "models" | "pull"; found: FoundService };

interface Props {
  finishLabel: string;
  /** A further way to begin. */
  extraButton?: ReactNode;
  start?: "services" | "local";
  onDone?(): void;
}

/** From nothing to a default model: pick a service, test it, pick one of its models. */
export function Connect({ finishLabel, start = "services", extraButton, onDone }: Props) {
  const [stage, setStage] = useState<Stage>({ name: start });
  const back = () => setStage({ name: "services" });
  const showModels = (found: FoundService) => setStage({ name: found.models.length > 0 ? "models" : "pull", found });
  const showForm = (service?: Service) => setStage({ name: service?.command ? "agent" : "form", service });
  switch (stage.name) {
    case "services":
      return (
        <ServiceList
          onConnected={showModels}
          extraButton={extraButton}
          onNeedsForm={showForm}
          onPlan={() => setStage({ name: "plan" })}
          onLocal={() => setStage({ name: "local" })}
          onMore={() => setStage({ name: "search" })}
        />
      );
    case "search":
      return <ServiceSearch onNeedsForm={showForm} onOwnAgent={() => setStage({ name: "agent" })} onBack={back} />;
    case "plan":
      return <PlanSignIn autoStart backLabel={t("back")} onBack={back} onConnected={showModels} />;
    case "local":
      return <LocalModelForm onBack={back} onReady={showModels} />;
    case "pull":
      return <PullForm service={stage.found.service} onBack={back} onReady={showModels} />;
    case "form":
      return <ConnectForm service={stage.service} backLabel={t("back")} onBack={back} onConnected={showModels} />;
    case "agent":
      return <AgentForm service={stage.service} backLabel={t("back")} onBack={back} onConnected={showModels} />;
    case "models":
      return (
        <ModelChoice
          found={stage.found}
          finishLabel={finishLabel}
          onBack={back}
          onPull={() => setStage({ ...stage, name: "pull" })}
          onDone={onDone}
        />
      );
  }
}

const minModelsForSearch = 7;

function ModelChoice(props: {
  found: FoundService;
  finishLabel: string;
  onBack(): void;
  onPull(): void;
  onDone?(): void;
}) {
  const { service, models, suggested } = props.found;
  const [name, setName] = useState(suggested);
  const [search, setSearch] = useState("");
  const { run, busy, problem } = useAction();
  const costOf = (model: Option) => (service.plan ? t("plan.included") : model.destination && formatPrice(model));
  const options = matching(models, search)
    .sort((a, b) => Number(b.name === suggested) - Number(a.name === suggested))
    .map((model) => ({
      value: model.name,
      label: model.name,
      hint: service.command
        ? t("agent.uncovered", { name: service.title })
        : [formatRoute(routeOf(service, model)), costOf(model)].filter(Boolean).join(" · "),
    }));
  const finish = () =>
    run(async () => {
      await api.preferences.setModel({ provider: service.id, name });
      props.onDone?.();
    });

  return (
    <div className="flex flex-col gap-3">
      <p className="text-ui font-medium">{t("connect.connected", { name: service.title })}</p>
      {service.plan && <PlanNote />}
      {models.length >= minModelsForSearch && (
        <Input aria-label={t("models.search")} placeholder={t("models.search")} value={search} onChange={setSearch} />
      )}
      <Panel className="max-h-56 overflow-y-auto">
        {options.length === 0 && <p className="px-4 py-3 text-ui text-muted">{t("models.noMatch")}</p>}
        <RadioRows label={t("models.pick")} value={name} options={options} onChange={setName} />
      </Panel>
      {service.protocol === "ollama" && (
        <Button small variant="quiet" icon={Download} className="-ms-2 self-start" onClick={props.onPull}>
          {t("local.pull")}
        </Button>
      )}
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button onClick={props.onBack}>{t("back")}</Button>
        <Button variant="primary" busy={busy} onClick={finish}>
          {props.finishLabel}
        </Button>
      </Actions>
    </div>
  );
}
