import { useState } from "react";
import { t } from "../locales/index";
import { Button } from "./Button";

const firstLines = 300;

/** The hunks of a unified diff. A long one shows its start, and the rest on request. */
export function Diff({ diff }: { diff: string }) {
  const [whole, setWhole] = useState(false);
  // The first line is the first hunk's header.
  const lines = diff
    .replace(/\n$/, "")
    .split("\n")
    .map((text, number) => ({ number, mark: text.charAt(0), text: text.slice(1) }))
    .slice(1);
  const shown = whole ? lines : lines.slice(0, firstLines);
  return (
    <div className="shrink-0 overflow-hidden rounded-lg border">
      {shown.map(({ number, mark, text }) => (
        <Line key={number} mark={mark} text={text} />
      ))}
      {shown.length < lines.length && (
        <Button small variant="quiet" className="w-full" onClick={() => setWhole(true)}>
          {t("approval.moreLines", { count: lines.length - shown.length })}
        </Button>
      )}
    </div>
  );
}

function Line({ mark, text }: { mark: string; text: string }) {
  const row = "verbatim flex px-3 py-px no-underline before:w-5 before:shrink-0";
  switch (mark) {
    case "+":
      return <ins className={`${row} bg-accent/10 before:text-accent before:content-['+']`}>{text}</ins>;
    case "-":
      return <del className={`${row} bg-danger/10 before:text-danger before:content-['−']`}>{text}</del>;
    case "@":
      return <hr className="my-2 border-dashed" />;
    default:
      return <div className={`${row} min-h-5.5 text-muted`}>{text}</div>;
  }
}
