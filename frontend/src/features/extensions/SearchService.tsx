import { useState } from "react";
import { api, type SearchService as Service } from "../../bridge";
import { t } from "../../locales";
import { usePrefs } from "../../state/prefs";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Segments } from "../../ui/Choices";
import { Actions, Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { Link } from "../../ui/Link";
import { Row } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";

const names = { brave: "Brave", tavily: "Tavily", searxng: "SearXNG" };
const keyPages = { brave: "https://api-dashboard.search.brave.com", tavily: "https://app.tavily.com" };
const services: Service[] = ["", "brave", "tavily", "searxng"];
const nameOf = (service: Service) => (service ? (names[service] ?? service) : t("webSearch.none"));

/** The row on the web's card that picks who answers its searches. */
export function SearchService() {
  const { service } = usePrefs().search;
  const [open, setOpen] = useState(false);
  return (
    <Row title={t("webSearch.title")} about={service ? nameOf(service) : t("webSearch.needed")}>
      <Button small onClick={() => setOpen(true)}>
        {t("webSearch.choose")}
      </Button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </Row>
  );
}

function SearchDialog({ onClose }: { onClose(): void }) {
  const saved = usePrefs().search;
  const [{ service, url }, setSearch] = useState(saved.service ? saved : { service: "brave" as Service, url: "" });
  const [key, setKey] = useState("");
  const { run, busy, problem } = useAction();
  return (
    <Dialog title={t("webSearch.title")} onClose={onClose}>
      <Form
        className="flex flex-col items-stretch gap-4"
        onSubmit={() => run(() => api.preferences.setSearch({ service, url }, key).then(onClose))}
      >
        <div>
          <Segments
            label={t("webSearch.title")}
            value={service}
            options={services.map((value) => ({ value, label: nameOf(value) }))}
            onChange={(picked) => {
              setSearch({ service: picked, url: picked === saved.service ? saved.url : "" });
              setKey("");
            }}
          />
        </div>
        {service === "searxng" && (
          <Field
            required
            label={t("connect.address")}
            value={url}
            onChange={(typed) => setSearch({ service, url: typed })}
          />
        )}
        {(service === "brave" || service === "tavily") && (
          <Field
            type="password"
            label={t("connect.key", { name: names[service] })}
            placeholder={service === saved.service ? t("connect.keySaved") : undefined}
            hint={<Link href={keyPages[service]}>{t("connect.getKey", { name: names[service] })}</Link>}
            value={key}
            onChange={setKey}
          />
        )}
        {problem && <ProblemNote problem={problem} />}
        <Actions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t("memory.save")}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
