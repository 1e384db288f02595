import { Cloud, Laptop } from "lucide-react";
import { useCallback } from "react";
import { api, type Model, type Option, type Service } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useLoaded } from "../../ui/async";

/** Where text goes. "program" is one on this computer, of which Gander cannot tell whether it passes the text on. */
export interface Route {
  kind: "local" | "program" | "relayed" | "remote";
  host: string;
}

/** The route of one of a service's models. */
export function routeOf(service: Service, { destination, unsure }: Pick<Option, "destination" | "unsure">): Route {
  if (!destination) return { kind: unsure ? "program" : "local", host: "" };
  // A gateway that has not said where it sends the text goes by its own address.
  const isGateway = !service.destination && service.baseUrl.includes(`//${destination}`);
  return { kind: isGateway ? "relayed" : "remote", host: destination };
}

/** Returns the route that all of a service's models share. Any local program but Gander's own may pass text on. */
export function routeOfService(service: Service): Route {
  return routeOf(service, { destination: service.destination, unsure: service.id !== "local" });
}

export function formatRoute({ kind, host }: Route): string {
  return t(`destination.${kind}`, { host });
}

export function Destination({ route }: { route: Route }) {
  const Icon = route.host ? Cloud : Laptop;
  return (
    <span className="inline-flex items-center gap-1.5">
      <Icon aria-hidden size={13} className="shrink-0" />
      {formatRoute(route)}
    </span>
  );
}

/** Where a model's text goes, once that is known. It is asked for again whenever `version` changes. */
export function useRoute({ provider, name }: Model, version = 0): Route | undefined {
  const service = usePrefs().services.find(({ id }) => id === provider);
  const load = useCallback(async () => {
    const destination = await api.models.destination({ provider, name });
    const unsure = !destination && (await api.models.facts({ provider, name })).unsure;
    return { destination, unsure };
  }, [provider, name]);
  const { value } = useLoaded(load, version);
  return service && value && routeOf(service, value);
}

/** The outside agent that stands in this model's place, if one does. */
export function useAgent({ provider }: Model): Service | undefined {
  return usePrefs().services.find(({ id, command }) => command && id === provider);
}
