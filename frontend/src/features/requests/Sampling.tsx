import type { Sampling } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import { DockedBody, DockedFooter } from "../../ui/DockedDialog";
import type { BodyProps } from "./body";

export function SamplingBody({ sampling, armed, onAnswer }: BodyProps & { sampling: Sampling }) {
  return (
    <>
      <DockedBody>
        <p dir="auto" className="rounded-lg bg-wash px-3 py-2 text-ui whitespace-pre-wrap wrap-anywhere">
          {sampling.text}
        </p>
      </DockedBody>
      <DockedFooter note={t("sampling.about")}>
        <Button disabled={!armed} onClick={() => onAnswer({ choice: "no" })}>
          {t("approval.no")}
        </Button>
        <Button variant="primary" disabled={!armed} onClick={() => onAnswer({ choice: "yes" })}>
          {t("sampling.allow")}
        </Button>
      </DockedFooter>
    </>
  );
}
