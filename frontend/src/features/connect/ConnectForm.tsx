import { useState } from "react";
import { api, type FoundService, type Protocol, type Service } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Actions, Dialog } from "../../ui/Dialog";
import { Disclosure } from "../../ui/Disclosure";
import { Field, Form } from "../../ui/Field";
import { Link } from "../../ui/Link";
import { ProblemNote } from "../../ui/ProblemNote";
import { NetworkForm } from "./NetworkForm";

const protocols: Protocol[] = ["completions", "responses", "anthropic", "gemini", "ollama"];

interface Props {
  /** Unset for an address of the user's own. */
  service?: Service;
  backLabel: string;
  onBack(): void;
  onConnected(found: FoundService): void;
}

function modelHint(service?: Service): string {
  if (service?.named) return t("connect.namedHint");
  return t(service?.pattern ? "connect.optionalModelHint" : "connect.modelHint");
}

export function ConnectForm({ service, backLabel, onBack, onConnected }: Props) {
  const hosted = Boolean(service?.keyUrl);
  const own = !service || service.custom;
  const typedAddress = !hosted || Boolean(service?.pattern);
  const [protocol, setProtocol] = useState(service?.protocol ?? "completions");
  const [address, setAddress] = useState(typedAddress ? (service?.baseUrl ?? "") : "");
  const [key, setKey] = useState("");
  const [model, setModel] = useState<string>();
  const [networkOpen, setNetworkOpen] = useState(false);
  const { run, busy, problem } = useAction();

  const connect = () =>
    run(async () => {
      const found = await api.models.connect({
        service: service?.id ?? "",
        address,
        key,
        model: model ?? "",
        protocol: own ? protocol : undefined,
      });
      onConnected(found);
    });
  const mayBeNetwork = problem?.remedy === "network" || problem?.phrase.key === "problem.offline";
  const needsModel =
    model !== undefined ||
    Boolean(service?.pattern) ||
    problem?.phrase.key === "problem.notAModelServer" ||
    problem?.remedy === "model" ||
    problem?.remedy === "account";

  return (
    <>
      <Form onSubmit={connect} className="flex flex-col gap-4">
        {typedAddress && (
          <Field
            autoFocus
            required
            label={t("connect.address")}
            hint={service?.pattern ? t("connect.patternHint", { pattern: service.pattern }) : t("connect.addressHint")}
            value={address}
            onChange={setAddress}
          />
        )}
        <Field
          type="password"
          autoFocus={!typedAddress}
          label={hosted ? t("connect.key", { name: service?.title }) : t("connect.optionalKey")}
          placeholder={service?.hasKey ? t("connect.keySaved") : undefined}
          hint={t(service?.keyless ? "connect.keylessHint" : "connect.keyHint")}
          value={key}
          onChange={setKey}
        />
        {hosted && (
          <p className="-mt-2 text-ui">
            <Link href={service?.keyUrl}>{t("connect.getKey", { name: service?.title })}</Link>
          </p>
        )}
        {own && (
          <Disclosure summary={t("connect.protocol", { name: t(`protocol.${protocol}`) })}>
            <Segments<Protocol>
              label={t("connect.protocol", { name: "" })}
              value={protocol}
              options={protocols.map((value) => ({ value, label: t(`protocol.${value}`) }))}
              onChange={setProtocol}
            />
          </Disclosure>
        )}
        {needsModel && (
          <Field
            required={service?.named && !service.saved}
            label={t("connect.model")}
            hint={modelHint(service)}
            value={model ?? ""}
            onChange={setModel}
          />
        )}
        {problem && (
          <ProblemNote problem={problem}>
            {mayBeNetwork && (
              <Button small onClick={() => setNetworkOpen(true)}>
                {t("remedy.network")}
              </Button>
            )}
          </ProblemNote>
        )}
        <Actions>
          <Button onClick={onBack}>{backLabel}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t(busy ? "connect.testing" : "connect.submit")}
          </Button>
        </Actions>
      </Form>
      {networkOpen && (
        <Dialog title={t("network.title")} onClose={() => setNetworkOpen(false)}>
          <NetworkForm onSaved={() => setNetworkOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
