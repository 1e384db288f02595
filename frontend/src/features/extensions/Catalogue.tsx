import { Search } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Category, type Proposal, type Query } from "../../bridge";
import { t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form, Input } from "../../ui/Field";
import { Panel, RowButton } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Waiting } from "../../ui/Spinner";
import { ProposalForm } from "./ProposalForm";

const categories: Category[] = [
  "mail",
  "calendar",
  "notes",
  "files",
  "browser",
  "tasks",
  "search",
  "design",
  "money",
  "other",
];
const shortestSearch = 3;

export const catalogue: Query = { place: "catalogue", text: "" };
export const loadCatalogue = () => api.proposals.find(catalogue);

interface Picked {
  query: Query;
  proposal: Proposal;
}

/** The extensions that come listed with Gander, without those whose names are in `added`, and a registry's. */
export function Catalogue({ added, onClose }: { added: string[]; onClose(): void }) {
  const { value: found, problem } = useLoaded(loadCatalogue);
  const [typed, setTyped] = useState("");
  // What is typed leaves this computer only when the user asks for that.
  const [searched, setSearched] = useState<string>();
  const [picked, setPicked] = useState<Picked>();
  const search = typed.trim();
  const matching = (found?.proposals ?? []).filter(
    ({ name, listing }) =>
      !added.includes(name) &&
      `${name} ${listing?.about} ${listing?.category}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <Dialog title={t("catalogue.title")} onClose={onClose}>
      {picked && (
        <ProposalForm
          {...picked}
          onAdded={onClose}
          extraButton={<Button onClick={() => setPicked(undefined)}>{t("back")}</Button>}
        />
      )}
      <Form hidden={Boolean(picked)} onSubmit={() => setSearched(search)} className="flex flex-col gap-3">
        <Input
          aria-label={t("catalogue.search")}
          placeholder={t("catalogue.search")}
          value={typed}
          onChange={setTyped}
        />
        <div className="flex h-[55vh] flex-col gap-4 overflow-y-auto">
          {problem && <ProblemNote problem={problem} />}
          {found && matching.length === 0 && <p className="text-ui text-muted">{t("catalogue.noMatch")}</p>}
          {categories.map((category) => (
            <ProposalGroup
              key={category}
              title={t(`category.${category}`)}
              proposals={matching.filter(({ listing }) => listing?.category === category)}
              onPick={(proposal) => setPicked({ query: catalogue, proposal })}
            />
          ))}
          {search.length >= shortestSearch &&
            (search === searched ? <RegistryResults search={search} onPick={setPicked} /> : <RegistrySearchButton />)}
        </div>
      </Form>
    </Dialog>
  );
}

function RegistrySearchButton() {
  const { value: host } = useLoaded(api.proposals.registryHost);
  return (
    <div className="flex flex-col items-start gap-1.5">
      <Button type="submit" small icon={Search}>
        {t("registry.search")}
      </Button>
      {host && <p className="text-sm text-muted">{t("registry.about", { host })}</p>}
    </div>
  );
}

function RegistryResults({ search, onPick }: { search: string; onPick(picked: Picked): void }) {
  const { value: found, problem } = useLoaded(
    useCallback(() => api.proposals.find({ place: "registry", text: search }), [search]),
  );
  if (problem) return <ProblemNote problem={problem} />;
  if (!found) return <Waiting>{t("registry.searching")}</Waiting>;
  if (found.proposals.length === 0) return <p className="text-ui text-muted">{t("registry.noMatch")}</p>;
  return (
    <ProposalGroup
      title={t("registry.title")}
      proposals={found.proposals}
      onPick={(proposal) => onPick({ query: { place: "registry", text: search }, proposal })}
    />
  );
}

function ProposalGroup({
  title,
  proposals,
  onPick,
}: {
  title: string;
  proposals: Proposal[];
  onPick(picked: Proposal): void;
}) {
  if (proposals.length === 0) return null;
  // What anyone can use comes first.
  const open = proposals.filter(({ listing }) => !listing?.restriction);
  const restricted = proposals.filter(({ listing }) => listing?.restriction);
  return (
    <section>
      <h3 className="mb-1.5 text-xs font-medium text-muted">{title}</h3>
      <Panel>
        {[...open, ...restricted].map((proposal) => {
          const { about = "", maker, unreviewed, restriction } = proposal.listing ?? {};
          return (
            <RowButton
              key={proposal.id}
              title={unreviewed ? t("registry.row", { name: proposal.name, maker }) : proposal.name}
              warning={restriction && t(`restriction.${restriction}`)}
              about={about}
              onClick={() => onPick(proposal)}
            />
          );
        })}
      </Panel>
    </section>
  );
}
