import { type ReactNode, useState } from "react";
import { api, type Listing, type Proposal, type Query, type Seal } from "../../bridge";
import { t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Actions } from "../../ui/Dialog";
import { Raw } from "../../ui/Disclosure";
import { DockedBody, DockedFooter } from "../../ui/DockedDialog";
import { Field, Form } from "../../ui/Field";
import { Link } from "../../ui/Link";
import { ProblemNote } from "../../ui/ProblemNote";
import { useInputs } from "../form/useInputs";
import { humaniseLabel } from "./cards";
import { previewOf } from "./preview";

interface Props {
  query: Query;
  proposal: Proposal;
  onAdded(): void;
  /** The button that stands beside the submit button. */
  extraButton?: ReactNode;
  /** Set if the form is a request in a chat, which has a title and a footer of its own. */
  docked?: { armed: boolean };
}

/** Shows what an extension is and would run, with the form that sets it up and adds it. */
export function ProposalForm(props: Props) {
  // A registry's bundle is downloaded first, and then shown for what it holds.
  const [fetched, setFetched] = useState<Pick<Props, "query" | "proposal">>();
  return <SetUp key={fetched?.proposal.id} {...props} {...fetched} onFetched={setFetched} />;
}

function SetUp(props: Props & { onFetched(bundle: Pick<Props, "query" | "proposal">): void }) {
  const { query, proposal, onAdded, onFetched, extraButton, docked } = props;
  const { id, origin, download, installs, listing, seal } = proposal;
  const [name, setName] = useState(proposal.name);
  const inputs = proposal.inputs.map((input) => ({ ...input, label: humaniseLabel(input.label) }));
  const { values, fields } = useInputs(inputs, Object.keys(proposal.given));
  const { run, busy, problem } = useAction();

  async function submit() {
    if (!download) return api.proposals.accept(query, { id, name, values }).then(onAdded);
    const bundle = await api.proposals.fetch(query, id);
    const [bundled] = (await api.proposals.find(bundle)).proposals;
    if (bundled) onFetched({ query: bundle, proposal: bundled });
  }

  const trust = formatTrust(proposal);
  const body = (
    <>
      {listing ? (
        <About name={docked ? "" : name} listing={listing} seal={seal} />
      ) : (
        <Field
          label={t("extensions.name")}
          hint={origin && t("extensions.from", { origin })}
          required
          value={name}
          onChange={setName}
        />
      )}
      {fields}
      <div className="flex flex-col gap-1.5 text-sm text-muted">
        <p>{formatIntent(proposal)}</p>
        <div className="text-ink *:max-h-none">
          <Raw>{download || previewOf({ ...proposal, inputs }, values)}</Raw>
        </div>
        {installs && <p>{t("extensions.wouldInstall", { runtime: installs })}</p>}
        {!docked && <p>{trust}</p>}
      </div>
      {problem && <ProblemNote problem={problem} />}
    </>
  );
  const buttons = (
    <>
      {extraButton}
      <Button type="submit" variant="primary" busy={busy} disabled={docked && !docked.armed}>
        {t(download ? "extensions.download" : "extensions.submit")}
      </Button>
    </>
  );
  return (
    <Form
      aria-label={proposal.name}
      onSubmit={() => run(submit)}
      className={`flex flex-col ${docked ? "min-h-0" : "gap-4"}`}
    >
      {docked ? <DockedBody>{body}</DockedBody> : body}
      {docked ? <DockedFooter note={trust}>{buttons}</DockedFooter> : <Actions>{buttons}</Actions>}
    </Form>
  );
}

function formatIntent({ download, address }: Proposal): string {
  if (download) return t("extensions.wouldDownload");
  return t(address ? "extensions.wouldReach" : "extensions.wouldRun");
}

function formatTrust({ address, access, screen }: Proposal): string {
  if (address) return t("extensions.remoteTrust");
  if (access !== "folders") return t("extensions.trust");
  return screen ? `${t("extensions.confinedTrust")} ${t("extensions.screen")}` : t("extensions.confinedTrust");
}

function About({ name, listing, seal }: { name: string; listing: Listing; seal?: Seal }) {
  const { about, needs, docs, maker, unreviewed, restriction } = listing;
  return (
    <div className="flex flex-col gap-2 text-ui wrap-anywhere">
      {restriction && (
        <p className="rounded-lg bg-caution/8 px-3 py-2 font-medium text-caution">{t(`restriction.${restriction}`)}</p>
      )}
      <div>
        {name && <h3 className="font-medium">{name}</h3>}
        <p>{about}</p>
      </div>
      {needs && <Note title={t("catalogue.needs")}>{needs}</Note>}
      {unreviewed && (
        <Note title={t("catalogue.unreviewed")}>
          {seal ? formatSignature(seal, maker) : t("catalogue.listedBy", { maker })}
        </Note>
      )}
      {docs && (
        <p>
          <Link href={docs}>{t("catalogue.docs", { maker })}</Link>
        </p>
      )}
    </div>
  );
}

function formatSignature({ signer, trusted }: Seal, maker: string): string {
  if (!signer) return t("seal.none", { maker });
  return t(trusted ? "seal.trusted" : "seal.unknown", { signer });
}

function Note({ title, children }: { title: string; children: string }) {
  return (
    <p className="rounded-lg bg-caution/8 px-3 py-2">
      <span className="block font-medium">{title}</span>
      {children}
    </p>
  );
}
