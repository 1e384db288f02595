import { Clock } from "lucide-react";
import { useDeferredValue } from "react";
import type { Wait } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useOpenChat } from "../../state/openChat";
import { useNow } from "../../ui/async";
import { Busy } from "../../ui/Spinner";
import { Markdown } from "../markdown/Markdown";
import { Reasoning, Thoughts } from "./Work";

/** The reply that is arriving. Nothing else renders for a new word, and typing goes first. */
export function Draft() {
  const { text, reasoning, wait, summarising } = useDeferredValue(useOpenChat((state) => state.view?.draft)) ?? {};
  if (wait) return <Countdown wait={wait} />;
  if (text?.trim()) {
    return (
      <>
        {reasoning?.trim() && <Reasoning text={reasoning} />}
        <Markdown text={text} unfinished />
      </>
    );
  }
  return (
    <div>
      <Busy>{t(summarising ? "context.summarising" : "chat.thinking")}</Busy>
      {reasoning && <Thoughts text={reasoning} />}
    </div>
  );
}

function Countdown({ wait }: { wait: Wait }) {
  const seconds = Math.ceil((Date.parse(wait.until) - useNow()) / 1000);
  return (
    <p className="flex gap-3 rounded-xl border border-caution/25 bg-caution/5 px-4 py-3 text-ui">
      <Clock aria-hidden size={16} className="mt-0.5 shrink-0 text-caution" />
      <span>
        <span role="status">{formatPhrase(wait.problem.phrase)}</span>{" "}
        <span className="text-muted tabular-nums">
          {seconds > 0 ? t("chat.retryIn", { count: seconds }) : t("chat.retrying")}
        </span>
      </span>
    </p>
  );
}
