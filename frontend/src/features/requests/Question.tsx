import type { Question } from "../../bridge";
import { t } from "../../locales";
import { Button } from "../../ui/Button";
import type { BodyProps } from "./body";

/** Shows the model's question with its choices. An answer in the user's own words is written in the composer. */
export function QuestionBody({ question, armed, onAnswer }: BodyProps & { question: Question }) {
  return (
    <div className="flex max-h-96 min-h-0 flex-col gap-2 overflow-y-auto px-5 pb-4">
      <p dir="auto" className="mb-1 whitespace-pre-wrap wrap-anywhere">
        {question.text}
      </p>
      {[...new Set(question.choices)].map((choice) => (
        <button
          key={choice}
          type="button"
          disabled={!armed}
          onClick={() => onAnswer({ choice: "yes", text: choice })}
          className="rounded-lg border px-3 py-2 text-start text-ui transition-colors wrap-anywhere hover:border-accent hover:bg-accent/5"
        >
          {choice}
        </button>
      ))}
      <Button
        small
        variant="quiet"
        className="shrink-0 self-end"
        disabled={!armed}
        onClick={() => onAnswer({ choice: "no" })}
      >
        {t("question.skip")}
      </Button>
    </div>
  );
}
