import type { Price, Sum } from "../bridge/index";
import { t } from "./index";

export function formatDollars(dollars: number): string {
  const written = Math.max(dollars, dollars > 0 ? 0.01 : 0).toLocaleString("en-US", {
    style: "currency",
    currency: "USD",
  });
  return dollars > 0 && dollars < 0.005 ? t("money.under", { amount: written }) : written;
}

/** Formats a cost. An unknown cost is never shown as zero, nor an estimate as a fact. */
export function formatCost({ dollars, estimated, unpriced }: Pick<Sum, "dollars" | "estimated" | "unpriced">): string {
  const known = estimated > 0 ? t("money.estimated", { amount: formatDollars(dollars) }) : formatDollars(dollars);
  if (unpriced === 0) return known;
  return dollars === 0 ? t("money.unknown") : t("money.partly", { amount: known });
}

export function formatRate({ input, output }: Price): string {
  return t("money.price", { input: formatDollars(input), output: formatDollars(output) });
}

/** `estimate` is what Gander reckons with, where the price is not known. */
export function formatPrice({ price, estimate }: { price?: Price; estimate?: Price }): string {
  if (price) return price.input + price.output === 0 ? t("money.free") : formatRate(price);
  return estimate ? t("money.estimatedPrice", { price: formatRate(estimate) }) : t("money.unknownPrice");
}

export function formatTokens(tokens: number): string {
  return tokens.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });
}
