import { LayoutGrid, Plus } from "lucide-react";
import { useState } from "react";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Panel";
import { ProblemNote } from "../../ui/ProblemNote";
import { AddExtension } from "./AddExtension";
import { Catalogue } from "./Catalogue";
import { useCards } from "./cards";
import { ExtensionCard } from "./ExtensionCard";

const fewExtensions = 5;

export function ExtensionsSection() {
  const { value: cards, problem } = useCards();
  const [adding, setAdding] = useState<"catalogue" | "own">();
  // The user's own come first, so that a new one is in sight.
  const ordered = cards?.toSorted((a, b) => Number(a.builtin) - Number(b.builtin));
  const enabledOwn = cards?.filter((card) => card.enabled && !card.builtin) ?? [];
  return (
    <Section
      title={t("settings.extensions")}
      about={t("extensions.about")}
      action={
        <div className="flex gap-2">
          <Button small icon={Plus} onClick={() => setAdding("own")}>
            {t("extensions.own")}
          </Button>
          <Button small variant="primary" icon={LayoutGrid} onClick={() => setAdding("catalogue")}>
            {t("catalogue.open")}
          </Button>
        </div>
      }
    >
      {problem && <ProblemNote problem={problem} />}
      {enabledOwn.length > fewExtensions && <p className="text-sm text-muted">{t("extensions.many")}</p>}
      {ordered?.map((card) => (
        <ExtensionCard key={card.key} card={card} />
      ))}
      {adding === "own" && <AddExtension onClose={() => setAdding(undefined)} />}
      {adding === "catalogue" && (
        <Catalogue added={cards?.map((card) => card.name) ?? []} onClose={() => setAdding(undefined)} />
      )}
    </Section>
  );
}
