import { useState } from "react";
import { api } from "../../bridge/index";
import { t } from "../../locales/index";
import { usePrefs } from "../../state/prefs";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { ProblemNote } from "../../ui/ProblemNote";

export function NetworkForm({ onSaved }: { onSaved(): void }) {
  const [network, setNetwork] = useState(usePrefs().network);
  const { run, busy, problem } = useAction();
  const save = () =>
    run(async () => {
      await api.preferences.setNetwork(network);
      // The saved form comes back without the proxy's password.
      const saved = await api.preferences.get();
      setNetwork(saved.network);
      onSaved();
    });
  return (
    <Form onSubmit={save} className="flex flex-col gap-4">
      <Field
        label={t("network.proxy")}
        hint={t("network.proxyHint")}
        value={network.proxy}
        onChange={(proxy) => setNetwork({ ...network, proxy })}
      />
      <Field
        label={t("network.certificates")}
        hint={t("network.certificatesHint")}
        value={network.certificates}
        onChange={(certificates) => setNetwork({ ...network, certificates })}
      />
      {problem && <ProblemNote problem={problem} />}
      <Actions>
        <Button type="submit" variant="primary" busy={busy}>
          {t("save")}
        </Button>
      </Actions>
    </Form>
  );
}
