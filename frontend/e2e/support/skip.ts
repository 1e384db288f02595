import { test } from "@playwright/test";
import { onPath } from "./programs";

/**
 * Ends a test that needs something which this computer lacks.
 * The test is skipped, unless FAIL_ON_SKIP is set: then it fails, so that CI cannot lose a test unseen.
 */
export function missing(what: string): void {
  if (process.env.FAIL_ON_SKIP) throw new Error(`FAIL_ON_SKIP is set, and this test needs ${what}`);
  console.warn(`Skipped for lack of: ${what}`);
  // biome-ignore lint/plugin: This is the one place through which every test is skipped.
  test.skip(true, `needs ${what}`);
}

/** Ends the test as `missing` does, unless these programs are installed. */
export function needPrograms(...names: string[]): void {
  const absent = names.filter((name) => !onPath(name));
  if (absent.length > 0) missing(absent.join(", "));
}
