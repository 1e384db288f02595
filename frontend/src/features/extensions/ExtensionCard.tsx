import { Pencil, RotateCw, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Card, type Health } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useLoaded, useNow } from "../../ui/async";
import { IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Disclosure, Raw } from "../../ui/Disclosure";
import { Panel, Row } from "../../ui/Panel";
import { Switch } from "../../ui/Switch";
import { toastOnError } from "../../ui/Toasts";
import { AccessSettings, formatAccess, Stopped } from "./Access";
import { cardTitle } from "./cards";
import { EditExtension } from "./EditExtension";
import { ExtensionProblem } from "./ExtensionProblem";
import { SearchService } from "./SearchService";
import { ToolRow } from "./ToolRow";

const colours: Record<Health, string> = {
  on: "text-accent",
  off: "text-muted",
  starting: "text-caution",
  signIn: "text-caution",
  stopped: "text-caution",
  failed: "text-danger",
};

export function ExtensionCard({ card }: { card: Card }) {
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const health = card.install?.running ? "starting" : card.health;
  const name = cardTitle(card);
  return (
    <Panel role="group" aria-label={name}>
      <Row title={name} about={about(card)}>
        {!card.builtin && card.health === "on" && (
          <IconButton
            label={t("extensions.refresh")}
            icon={RotateCw}
            onClick={() => toastOnError(api.extensions.restart(card.key))}
          />
        )}
        {card.editable && <IconButton label={t("extensions.edit")} icon={Pencil} onClick={() => setDialog("edit")} />}
        {!card.builtin && (
          <IconButton label={t("extensions.remove")} icon={Trash2} onClick={() => setDialog("remove")} />
        )}
        <span className={`shrink-0 px-1 text-sm ${colours[health]}`}>{t(`health.${health}`)}</span>
        <Switch
          label={name}
          checked={card.enabled}
          onChange={(on) => toastOnError(api.extensions.setEnabled(card.key, on))}
        />
      </Row>
      <ExtensionProblem card={card} onEdit={() => setDialog("edit")} onRemove={() => setDialog("remove")} />
      {card.stopped && <Stopped card={card} problem={card.stopped} />}
      {card.builtin && card.name === "web" && card.enabled && <SearchService />}
      <ExtensionDetails card={card} />
      {dialog === "edit" && <EditExtension card={card} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmDialog
          title={t("extensions.removeTitle", { name })}
          text={t("extensions.removeAbout")}
          verb={t("extensions.remove")}
          onConfirm={() => api.extensions.remove(card.key)}
          onClose={close}
        />
      )}
    </Panel>
  );
}

function about(card: Card): string {
  const { builtin, name, about, host, outdated, unchecked } = card;
  const sentences = [
    builtin ? formatPhrase({ key: `builtin.${name}.about` }) : about || t("extensions.yours"),
    host && t("extensions.remote", { host }),
    formatAccess(card),
    outdated && t("extensions.outdated"),
    unchecked && t("extensions.unchecked"),
  ];
  return sentences.filter(Boolean).join(" ");
}

function ExtensionDetails({ card }: { card: Card }) {
  const { key, tools, command, builtin, enabled } = card;
  return (
    <div className="px-4 py-1 empty:hidden">
      {tools.length > 0 && (
        <Disclosure summary={t("extensions.tools", { count: tools.length })}>
          <div className="-mx-4">
            {tools.map((tool) => (
              <ToolRow key={tool.name} tool={tool} described={!builtin} />
            ))}
          </div>
        </Disclosure>
      )}
      <AccessSettings card={card} />
      {!builtin && (enabled || command) && (
        <Disclosure summary={t("extensions.log")}>
          <div className="flex flex-col gap-2 pb-3">
            {command && <Raw>{command}</Raw>}
            <Log extension={key} />
          </div>
        </Disclosure>
      )}
    </div>
  );
}

function Log({ extension }: { extension: string }) {
  const everyTwoSeconds = Math.floor(useNow() / 2000);
  const { value } = useLoaded(
    useCallback(() => api.extensions.log(extension), [extension]),
    everyTwoSeconds,
  );
  return value ? <Raw>{value}</Raw> : <p className="text-sm text-muted">{t("extensions.logEmpty")}</p>;
}
