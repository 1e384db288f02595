import type { Suggestion } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { DockedBody, DockedFooter } from "../../ui/DockedDialog";
import { catalogue, loadCatalogue } from "../extensions/Catalogue";
import { ProposalForm } from "../extensions/ProposalForm";
import type { BodyProps } from "./body";

/** An extension that the model would like to have: one to switch on, or one to add from the catalogue. */
export function SuggestionBody({ suggestion, armed, onAnswer }: BodyProps & { suggestion: Suggestion }) {
  const proposal = useLoaded(loadCatalogue).value?.proposals.find(({ id }) => id === suggestion.proposal);
  const yes = () => onAnswer({ choice: "yes" });
  const no = (
    <Button disabled={!armed} onClick={() => onAnswer({ choice: "no" })}>
      {t("approval.no")}
    </Button>
  );
  if (suggestion.proposal) {
    return (
      proposal && (
        <ProposalForm query={catalogue} proposal={proposal} onAdded={yes} extraButton={no} docked={{ armed }} />
      )
    );
  }
  return (
    <>
      <DockedBody>
        <p className="text-ui">
          {suggestion.builtin ? formatPhrase({ key: `builtin.${suggestion.name}.about` }) : suggestion.about}
        </p>
      </DockedBody>
      <DockedFooter note={t("suggestion.about")}>
        {no}
        <Button variant="primary" disabled={!armed} onClick={yes}>
          {t("suggestion.yes")}
        </Button>
      </DockedFooter>
    </>
  );
}
