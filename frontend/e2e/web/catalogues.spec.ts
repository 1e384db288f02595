import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { words } from "../support/model";
import { picture } from "../support/picture";
import { repository } from "../support/programs";
import { serve } from "../support/server";

test("prices are fetched on a click, outlast a bad answer, and count from the next request", async ({
  fresh: app,
  page,
  computer,
  model,
}) => {
  const list = JSON.parse(readFileSync(`${repository}/assets/prices.json`, "utf8"));
  const prices = { input_mtok: 7, output_mtok: 21 };
  list.providers[0].models.push({ id: "claude-newest", match: { equals: "claude-newest" }, prices });
  const answers = [JSON.stringify(list), "<html>Welcome to the hotel</html>"];
  const origin = await serve((_, response) => response.end(answers.shift()));
  computer.env.GANDER_PRICES_URL = origin;
  computer.useModel(`${model.origin}/v1`, "claude-newest");
  await app.launch();
  await app.openSettings("Usage");
  const date = page.getByRole("heading", { name: /^Prices as of/ });
  const shipped = await date.innerText();
  await expect(page.getByText(`Newer ones come from ${new URL(origin).host}.`)).toBeVisible();
  expect(answers).toHaveLength(2);

  await app.button("Update prices").click();
  await expect(page.getByText("The prices are up to date.")).toBeVisible();
  await expect(date).not.toHaveText(shipped);
  await app.button("Update prices").click();
  await expect(page.getByRole("alert")).toContainText("does not look like real prices");
  await page.getByRole("alert").scrollIntoViewIfNeeded();
  await picture(page, "prices");

  await app.button("New chat").click();
  model.will([words("Hello.")]);
  await app.send("Hello");
  await app.finishes("$7.00 to read and $21.00 to write");
});

test("an entry says first that an ordinary account will not do, and one with a sign-in asks for no key", async ({
  app,
  page,
}) => {
  await app.openSettings("Extensions");
  await app.button("Browse").click();
  const gmail = app.button(/^Gmail\s*Does not work with a personal Google account/);
  await expect(gmail).toBeVisible();
  await picture(page, "catalogue");
  await gmail.click();
  await expect(page.getByRole("form", { name: "Gmail" })).toHaveText(/^Does not work with a personal Google account/);
  await picture(page, "catalogue-restricted");
  await app.button("Back").click();

  await app.button(/^Airtable/).click();
  const form = page.getByRole("form", { name: "Airtable" });
  await expect(form).toContainText("An Airtable account.");
  await expect(form.locator("input")).toHaveCount(0);
});

test("an entry that was added with a key goes on sending it", async ({ fresh: app, computer, model }) => {
  const sent = new Set<string | undefined>();
  const origin = await serve((request, response) => {
    sent.add(request.headers.authorization);
    response.writeHead(503).end();
  });
  const entry = `{name: Airtable, type: streamable_http, uri: "${origin}/mcp", env_keys: [TOKEN], headers: {Authorization: Bearer $TOKEN}}`;
  computer.write(".config/gander/settings.yaml", `extensions:\n  airtable: ${entry}`);
  computer.env.TOKEN = "a-key-from-before";
  computer.useModel(`${model.origin}/v1`);
  await app.launch();
  await app.openSettings("Extensions");
  await expect.poll(() => [...sent]).toEqual(["Bearer a-key-from-before"]);
});
