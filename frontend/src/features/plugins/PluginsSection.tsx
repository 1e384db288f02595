import { CalendarSync, Ellipsis, Eye, Plus, RefreshCw, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type PluginCard } from "../../bridge";
import { t } from "../../locales";
import { useLibraryVersion } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Raw } from "../../ui/Disclosure";
import { EffectLine } from "../../ui/EffectLine";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Menu, MenuItem } from "../../ui/Menu";
import { Panel, Row, Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Switch } from "../../ui/Switch";
import { toast, toastOnError } from "../../ui/Toasts";
import { FolderScope } from "../form/FolderScope";

export function PluginsSection({ folder: given = "" }: { folder?: string }) {
  const [folder, setFolder] = useState(given);
  const { value: cards, problem } = useLoaded(
    useCallback(() => api.plugins.all(folder), [folder]),
    useLibraryVersion(),
  );
  const [address, setAddress] = useState<string>();
  const [shown, setShown] = useState<PluginCard>();
  async function fetch() {
    setShown(await api.plugins.fetch(address ?? ""));
    setAddress(undefined);
  }
  const add = (
    <Button small icon={Plus} onClick={() => setAddress("")}>
      {t("plugins.add")}
    </Button>
  );
  return (
    <Section title={t("plugins.title")} about={t("plugins.about")} action={add}>
      {problem && <ProblemNote problem={problem} />}
      <Panel className="empty:hidden">
        {cards?.map((card) => (
          <PluginRow key={card.plugin.plugin.folder} card={card} onReview={() => setShown(card)} />
        ))}
      </Panel>
      <FolderScope folder={folder} onChange={setFolder} />
      {address !== undefined && (
        <FormDialog
          title={t("plugins.add")}
          verb={t("recipes.look")}
          onSubmit={fetch}
          onClose={() => setAddress(undefined)}
        >
          <Field autoFocus required dir="ltr" label={t("plugins.address")} value={address} onChange={setAddress} />
        </FormDialog>
      )}
      {shown && <PluginDialog card={shown} onClose={() => setShown(undefined)} />}
    </Section>
  );
}

function PluginRow({ card: { plugin: installed, waiting }, onReview }: { card: PluginCard; onReview(): void }) {
  const { trusted, off, source, updates } = installed;
  const { name, version, description, folder, fault } = installed.plugin;
  const [removing, setRemoving] = useState(false);
  const update = () =>
    api.plugins.update(name).then((waits) => toast({ text: t(waits ? "plugins.waits" : "plugins.current") }));
  const needsApproval = !fault && (waiting || !trusted);
  return (
    <fieldset aria-label={name} className="min-w-0">
      <Row title={`${name} ${version}`} about={fault || (needsApproval ? t("plugins.waits") : description)}>
        {needsApproval && (
          <Button small onClick={onReview}>
            {t("recipes.look")}
          </Button>
        )}
        {waiting ? (
          <IconButton
            label={t("form.takeOut", { path: name })}
            icon={Trash2}
            onClick={() => toastOnError(api.plugins.discard(name))}
          />
        ) : (
          <>
            <Menu trigger={<IconButton label={t("chats.options", { title: name })} icon={Ellipsis} />}>
              <MenuItem icon={Eye} label={t("recipes.does")} onClick={onReview} />
              {source && (
                <>
                  <MenuItem icon={RefreshCw} label={t("plugins.update")} onClick={() => toastOnError(update())} />
                  <MenuItem
                    independent
                    icon={CalendarSync}
                    label={t("plugins.daily")}
                    checked={updates}
                    onClick={() => toastOnError(api.plugins.set(folder, off, !updates))}
                  />
                  <MenuItem icon={Trash2} label={t("chats.delete")} onClick={() => setRemoving(true)} />
                </>
              )}
            </Menu>
            <Switch
              label={name}
              checked={!off && trusted}
              onChange={(on) => (trusted ? toastOnError(api.plugins.set(folder, !on, updates)) : onReview())}
            />
          </>
        )}
      </Row>
      {removing && (
        <ConfirmDialog
          title={t("library.deleteTitle", { title: name })}
          text={t("library.deleteText")}
          verb={t("chats.delete")}
          onConfirm={() => api.plugins.remove(name)}
          onClose={() => setRemoving(false)}
        />
      )}
    </fieldset>
  );
}

type Plugin = PluginCard["plugin"]["plugin"];

function describeHook({ event, matcher, command }: Plugin["hooks"][number]): string {
  const trigger = `${event} ${matcher}`.trim();
  return `${trigger}: ${command}`;
}

function describeServer({ name, env, command, args, url, cwd }: Plugin["servers"][number]): string {
  const variables = Object.entries(env).map((pair) => pair.join("="));
  return [`${name}:`, cwd && `cd ${cwd};`, ...variables, command, ...args, url].filter(Boolean).join(" ");
}

function PluginDialog({
  card: { plugin: installed, skills, waiting },
  onClose,
}: {
  card: PluginCard;
  onClose(): void;
}) {
  const { name, description, folder, hooks, servers } = installed.plugin;
  const runs = [...hooks.map(describeHook), ...servers.map(describeServer)];
  const accept = () =>
    waiting ? api.plugins.accept(name, installed.digest) : api.plugins.trust(folder, installed.digest);
  return (
    <FormDialog
      guarded
      title={name}
      verb={t(waiting ? "plugins.install" : "plugins.trust")}
      onSubmit={() => accept().then(onClose)}
      onClose={onClose}
    >
      <div className="flex flex-col gap-2 text-ui">
        <p dir="auto">{description}</p>
        <p className="text-sm text-muted wrap-anywhere">{installed.source || folder}</p>
        {skills.length > 0 && <EffectLine text={t("plugins.skills", { names: skills.join(", ") })} />}
        <EffectLine text={t(runs.length > 0 ? "plugins.runs" : "plugins.runsNothing")} grave={runs.length > 0} />
        {runs.length > 0 && <Raw>{runs.join("\n")}</Raw>}
      </div>
    </FormDialog>
  );
}
