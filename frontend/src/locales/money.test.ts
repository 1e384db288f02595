import { expect, test } from "vitest";
import { formatCost, formatPrice } from "./money";

test("an unknown or tiny cost is never shown as nothing", () => {
  const costs = [
    [0, 0],
    [0.001, 0],
    [0, 9],
    [1234.5, 9],
  ].map(([dollars = 0, unpriced = 0]) => formatCost({ dollars, unpriced, estimated: 0 }));
  expect(costs).toEqual(["$0.00", "under $0.01", "Cost unknown", "$1,234.50 + unknown"]);
});

test("a cost or a price that rests on an estimate says so", () => {
  expect(formatCost({ dollars: 3, estimated: 0.5, unpriced: 0 })).toBe("$3.00 (estimate)");
  const estimate = { input: 10, output: 50, cacheRead: 0, cacheWrite: 0 };
  expect(formatPrice({ estimate })).toMatch(/^Price unknown, estimated at \$10\.00 to read and \$50\.00 to write/);
  expect(formatPrice({ price: estimate })).toMatch(/^\$10\.00 to read/);
});
