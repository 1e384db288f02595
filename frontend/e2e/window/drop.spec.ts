import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { drop } from "../support/drag";
import { basicApp, packBundle } from "../support/extensions";
import { call, words } from "../support/model";
import { serve } from "../support/server";
import { test, Window } from "../support/window";

test("a bundle that is dropped on the window waits for a yes", async ({ computer, model }) => {
  computer.useModel(`${model.origin}/v1`);
  const window = await Window.open(computer);
  const bundle = pathToFileURL(packBundle(computer)).href;
  await expect(async () => {
    await drop(computer, window, bundle);
    await expect.poll(() => window.text("[role=dialog]"), { timeout: 5000 }).toContain("Bookshelf");
  }).toPass({ timeout: 45_000 });
  expect(computer.read(".config/gander/settings.yaml") ?? "").not.toContain("Bookshelf");
});

test("another file that is dropped is attached, and neither it nor a link replaces the page", async ({
  computer,
  model,
}) => {
  const visits: string[] = [];
  const link = await serve(({ url = "" }, response) => response.end(`${visits.push(url)}`));
  computer.write("page.html", "<h1>Another page</h1>");
  computer.useModel(`${model.origin}/v1`);
  const window = await Window.open(computer);
  await window.evaluate("window.stayed = true");

  for (const place of ["h1", "textarea"]) {
    for (const uri of [pathToFileURL(computer.path("page.html")).href, link]) {
      await expect(async () => {
        await drop(computer, window, uri, place);
        await expect.poll(() => window.text("[aria-label='Attached files']"), { timeout: 5000 }).toBe("page.html");
      }).toPass({ timeout: 45_000 });
    }
    await window.click("Remove page.html");
    await expect.poll(() => window.text("[aria-label='Attached files']")).toBe("");
  }
  await window.click("Settings");
  await expect.poll(() => window.text("body")).toContain("Extensions");
  expect(await window.evaluate("window.stayed")).toBe(true);
  expect(visits).toEqual([]);
});

test("nor does one that is dropped on an app's frame", async ({ computer, model }) => {
  computer.write("page.html", "<h1>Another page</h1>");
  computer.write(
    ".config/gander/settings.yaml",
    `mode: auto\nextensions:\n  app: {cmd: node, args: [${basicApp}, --stdio]}`,
  );
  computer.useModel(`${model.origin}/v1`);
  model.will([call("app__get-time", {})], [words("Shown.")]);
  const window = await Window.open(computer);
  await window.type("/");
  await expect.poll(() => computer.has(".local/share/gander/extensions/listings")).toBe(true);
  await window.type("x");
  window.xdotool("key", "Return");
  await expect.poll(() => window.evaluate("document.querySelector('iframe')?.clientHeight")).toBeGreaterThan(240);
  await drop(computer, window, pathToFileURL(computer.path("page.html")).href, "iframe");
  await window.click("Hide");
  await expect.poll(() => window.text("main")).toContain("Show");
});
