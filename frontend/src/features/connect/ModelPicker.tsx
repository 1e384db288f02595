import { Popover } from "@base-ui/react/popover";
import { Check, Plus } from "lucide-react";
import { type ReactElement, useCallback, useState } from "react";
import { api, type Model, type Option, type Service } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { navigate } from "../../state/navigation";
import { usePrefs } from "../../state/prefs";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { popupStyle } from "../../ui/Menu";
import { Busy } from "../../ui/Spinner";
import { Destination, formatRoute, routeOf, routeOfService } from "./Destination";

export function matching(options: Option[], search: string): Option[] {
  return options.filter((option) => option.name.toLowerCase().includes(search.trim().toLowerCase()));
}

interface Props {
  value: Model;
  onChange(model: Model): void;
  trigger: ReactElement;
  /** Where the focus goes afterwards, if not back to the trigger. */
  finalFocus?(): HTMLElement | null;
}

/** The models of every connected service, with where each sends the text. */
export function ModelPicker({ value, onChange, trigger, finalFocus }: Props) {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const services = usePrefs().services.filter((service) => service.connected);
  function pick(model: Model) {
    setOpen(false);
    setSearch("");
    onChange(model);
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger render={trigger} />
      <Popover.Portal>
        <Popover.Positioner side="top" align="start" sideOffset={6} collisionPadding={12}>
          <Popover.Popup
            aria-label={t("models.pick")}
            finalFocus={finalFocus}
            className={`${popupStyle} flex max-h-[min(26rem,var(--available-height))] w-88 flex-col`}
          >
            <div className="p-2">
              <Input
                aria-label={t("models.search")}
                placeholder={t("models.search")}
                value={search}
                onChange={setSearch}
              />
            </div>
            <div className="min-h-0 overflow-y-auto px-1 pb-1">
              {services.map((service) => (
                <ServiceModels key={service.id} service={service} search={search} value={value} onPick={pick} />
              ))}
            </div>
            <div className="border-t p-1">
              <Button
                small
                variant="quiet"
                icon={Plus}
                onClick={() => {
                  setOpen(false);
                  navigate({ name: "settings", section: "models", connect: "" });
                }}
              >
                {t("models.connectAnother")}
              </Button>
            </div>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface ListProps {
  service: Service;
  search: string;
  value: Model;
  onPick(model: Model): void;
}

function ServiceModels({ service, search, value, onPick }: ListProps) {
  const { value: found, problem } = useLoaded(useCallback(() => api.models.list(service.id), [service.id]));
  const options = matching(found?.models ?? [], search);
  // The heading says what all of the models have in common. If they differ, each says it for itself.
  const [first, ...others] = (found?.models ?? []).map((option) => routeOf(service, option));
  const shared = first && others.every((route) => formatRoute(route) === formatRoute(first)) ? first : undefined;
  const heading = shared ?? routeOfService(service);
  return (
    <section aria-label={service.title}>
      <h3 className="flex flex-wrap justify-between gap-x-3 px-2.5 pt-2 pb-1 text-xs text-muted">
        <span className="font-semibold">{service.title}</span>
        <Destination route={heading} />
      </h3>
      <div className="px-2.5 text-sm text-muted">
        {problem && formatPhrase(problem.phrase)}
        {!found && !problem && <Busy>{t("models.loading")}</Busy>}
        {found && options.length === 0 && t("models.noMatch")}
      </div>
      {options.map((option) => {
        const { name } = option;
        const route = routeOf(service, option);
        const current = value.provider === service.id && value.name === name;
        return (
          <button
            key={name}
            type="button"
            aria-pressed={current}
            onClick={() => onPick({ provider: service.id, name })}
            className="flex w-full items-center gap-2 rounded-lg px-2.5 py-1.5 text-start text-ui -outline-offset-2 hover:bg-wash"
          >
            <span className="min-w-0 flex-1">
              <span className="block truncate">{name}</span>
              {formatRoute(route) !== formatRoute(heading) && (
                <span className="block text-xs text-muted">
                  <Destination route={route} />
                </span>
              )}
            </span>
            {current && <Check aria-hidden size={16} className="shrink-0 text-accent" />}
          </button>
        );
      })}
    </section>
  );
}
