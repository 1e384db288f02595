import type { Price, Sum } from "../bridge/index";
import { t } from "./index";

export function sayDollars(dollars: number): string {
  const written = Math.max(dollars, dollars > 0 ? 0.01 : 0).toLocaleString("en-US", {
    style: "currency",
    currency: "USD",
  });
  return dollars > 0 && dollars < 0.005 ? t("money.under", { amount: written }) : written;
}

/** Formats a cost. An unknown cost is never shown as zero, nor an estimate as a fact. */
export function sayCost({ dollars, estimated, unpriced }: Pick<Sum, "dollars" | "estimated" | "unpriced">): string {
  const known = estimated > 0 ? t("money.estimated", { amount: sayDollars(dollars) }) : sayDollars(dollars);
  if (unpriced === 0) return known;
  return dollars === 0 ? t("money.unknown") : t("money.partly", { amount: known });
}

export function sayRate({ input, output }: Price): string {
  return t("money.price", { input: sayDollars(input), output: sayDollars(output) });
}

/** `estimate` is what Gander reckons with, where the price is not known. */
export function sayPrice({ price, estimate }: { price?: Price; estimate?: Price }): string {
  if (price) return price.input + price.output === 0 ? t("money.free") : sayRate(price);
  return estimate ? t("money.estimatedPrice", { price: sayRate(estimate) }) : t("money.unknownPrice");
}

export function sayTokens(tokens: number): string {
  return tokens.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });
}
