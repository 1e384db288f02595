import { Bot, Cloud, Download, Laptop, LogIn, MessageCircle, Search, Server } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api, type FoundService, type Service } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Input } from "../../ui/Field";
import { Panel, RowButton } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { SetupProgressPanel } from "./SetupProgressPanel";

const detectMillis = 3000;

/** The model servers on this computer. It keeps looking, since people start one after they read that they can. */
function useDetected(): FoundService[] | undefined {
  const [found, setFound] = useState<FoundService[]>();
  useEffect(() => {
    let current = true;
    // A failed search counts as finding nothing, and the next one follows within seconds.
    const detect = () =>
      api.models.detect().then(
        (detected) => current && setFound(detected),
        () => current && setFound([]),
      );
    void detect();
    const timer = setInterval(detect, detectMillis);
    return () => {
      current = false;
      clearInterval(timer);
    };
  }, []);
  return found;
}

interface Props {
  onConnected(found: FoundService): void;
  onNeedsForm(service: Service): void;
  onPlan(): void;
  onLocal(): void;
  onMore(): void;
  extraButton?: ReactNode;
}

/** The few ways to begin that suit most people. */
export function ServiceList({ onConnected, onNeedsForm, onPlan, onLocal, onMore, extraButton }: Props) {
  const found = useDetected();
  const { services } = usePrefs();
  const [signingIn, setSigningIn] = useState(false);
  const { run, problem } = useAction();
  const connect = (service: Service) =>
    run(async () => onConnected(await api.models.connect({ service: service.id, address: "", key: "", model: "" })));
  function signIn() {
    setSigningIn(true);
    void run(async () => onConnected(await api.models.signIn())).finally(() => setSigningIn(false));
  }

  if (signingIn) return <SetupProgressPanel />;
  return (
    <div className="flex flex-col gap-3">
      {found?.map(({ service, models }) => (
        <Panel key={service.id} className="border-accent/50 motion-safe:animate-rise">
          <RowButton
            icon={Laptop}
            title={t("connect.found", { name: service.title })}
            about={t("connect.foundAbout", { count: models.length })}
            onClick={() => connect(service)}
          />
        </Panel>
      ))}
      {problem && !problem.calm && <ProblemNote problem={problem} />}
      <Panel>
        <RowButton icon={MessageCircle} title={t("remedy.signIn")} about={t("plan.about")} onClick={onPlan} />
        <RowButton icon={Download} title={t("local.title")} about={t("local.about")} onClick={onLocal} />
        <RowButton icon={LogIn} title={t("connect.signIn")} about={t("connect.signInAbout")} onClick={signIn} />
        {services
          .filter((service) => service.featured)
          .map((service) => (
            <HostedRow key={service.id} service={service} onClick={() => onNeedsForm(service)} />
          ))}
      </Panel>
      <div className="flex justify-center gap-2">
        <Button small variant="quiet" icon={Search} onClick={onMore}>
          {t("connect.more")}
        </Button>
        {extraButton}
      </div>
    </div>
  );
}

function HostedRow({ service, onClick }: { service: Service; onClick(): void }) {
  if (service.command) return <RowButton icon={Bot} title={service.title} about={t("agent.about")} onClick={onClick} />;
  const host = service.destination || t("destination.thisComputer");
  const about = service.baseUrl ? t("connect.hostedAbout", { host }) : t("connect.ownAddressAbout");
  return <RowButton icon={Cloud} title={service.title} about={about} onClick={onClick} />;
}

interface SearchProps {
  /** Called without a service for an address of the user's own. */
  onNeedsForm(service?: Service): void;
  onOwnAgent(): void;
  onBack(): void;
}

export function ServiceSearch({ onNeedsForm, onOwnAgent, onBack }: SearchProps) {
  const [search, setSearch] = useState("");
  const sought = search.trim().toLowerCase();
  const matching = usePrefs()
    .services.filter(
      ({ keyUrl, command, title, id }) => (keyUrl || command) && `${title} ${id}`.toLowerCase().includes(sought),
    )
    .sort((a, b) => a.title.localeCompare(b.title));
  return (
    <div className="flex flex-col gap-3">
      <Input
        autoFocus
        aria-label={t("connect.search")}
        placeholder={t("connect.search")}
        value={search}
        onChange={setSearch}
      />
      <Panel className="max-h-[min(22rem,38vh)] overflow-y-auto">
        <RowButton
          icon={Server}
          title={t("connect.other")}
          about={t("connect.otherAbout")}
          onClick={() => onNeedsForm()}
        />
        {matching.map((service) => (
          <HostedRow key={service.id} service={service} onClick={() => onNeedsForm(service)} />
        ))}
        <RowButton icon={Bot} title={t("agent.other")} about={t("agent.otherAbout")} onClick={onOwnAgent} />
      </Panel>
      <p className="text-sm text-muted">{t("connect.noneFound")}</p>
      <Actions>
        <Button onClick={onBack}>{t("back")}</Button>
      </Actions>
    </div>
  );
}
