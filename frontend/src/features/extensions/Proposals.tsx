import { useCallback, useState } from "react";
import { api, type Query } from "../../bridge";
import { t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Panel } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { Waiting } from "../../ui/Spinner";
import { ProposalForm } from "./ProposalForm";

interface Props {
  query: Query;
  onAllAdded(): void;
  onBack?(): void;
}

/** Lists the extensions that a query finds. The user accepts each one separately. */
export function Proposals({ query, onAllAdded, onBack }: Props) {
  const { value: found, problem } = useLoaded(useCallback(() => api.proposals.find(query), [query]));
  const [added, setAdded] = useState<string[]>([]);
  const waiting = found?.proposals.filter(({ id }) => !added.includes(id)) ?? [];
  function onAdded(id: string) {
    setAdded([...added, id]);
    if (waiting.length === 1) onAllAdded();
  }
  const back = onBack && <Button onClick={onBack}>{t("back")}</Button>;
  const [only] = found?.proposals.length === 1 ? found.proposals : [];
  return (
    <div className="flex flex-col gap-3">
      {!found && !problem && <Waiting>{t("extensions.reading")}</Waiting>}
      {[problem, ...(found?.problems ?? [])].map((p) => p && <ProblemNote key={p.detail} problem={p} />)}
      {found?.proposals.length === 0 && <p className="text-ui text-muted">{t("extensions.noneElsewhere")}</p>}
      {only ? (
        <ProposalForm query={query} proposal={only} onAdded={onAllAdded} extraButton={back} />
      ) : (
        <>
          {waiting.map((proposal) => (
            <Panel key={proposal.id} className="shrink-0 p-4">
              <ProposalForm query={query} proposal={proposal} onAdded={() => onAdded(proposal.id)} />
            </Panel>
          ))}
          <div className="self-end">{back}</div>
        </>
      )}
    </div>
  );
}
