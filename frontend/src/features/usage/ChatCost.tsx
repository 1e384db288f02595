import { useCallback } from "react";
import { api, type Summary } from "../../bridge";
import { t } from "../../locales";
import { formatCost } from "../../locales/money";
import { navigate } from "../../state/navigation";
import { useLatestSeq } from "../../state/openChat";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";

/** What a chat has cost, unless that is nothing. */
export function ChatCost({ chat: { id, title } }: { chat: Summary }) {
  const { value } = useLoaded(
    // Making a title costs a request too, so a new title reloads the cost.
    useCallback(() => api.spending.ofChat(id), [id, title]),
    useLatestSeq(),
  );
  if (!value || value.dollars + value.unpriced === 0) return null;
  return (
    <Button
      small
      variant="quiet"
      className="tabular-nums"
      aria-label={t("usage.ofChat", { cost: formatCost(value) })}
      onClick={() => navigate({ name: "settings", section: "usage" })}
    >
      {formatCost(value)}
    </Button>
  );
}
