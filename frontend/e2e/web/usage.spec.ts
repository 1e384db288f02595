import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { call, words } from "../support/model";
import { picture } from "../support/picture";

test("a priced model shows its cost, pauses at each limit, and goes on when asked", async ({ app, model }) => {
  await app.openSettings("Advanced");
  // The scripted model counts nothing, so each reply is guessed at four bytes a token.
  await app.page.getByLabel("Writing").fill("100000");
  await app.button("Save for this model").click();
  await app.page.getByRole("tab", { name: "Usage" }).click();
  await expect(app.page.getByText("Nothing has been used this month")).toBeVisible();
  await app.page.getByLabel("Dollars for one task").fill("1.000");
  await app.button("Save limits").click();
  await expect(app.page.getByRole("alert")).toContainText("“1.000” can be read in two ways. Write 1000 or 1.");
  await app.page.getByLabel("Dollars for one task").fill("0,25");
  await app.page.getByLabel("Dollars for a month").fill("$1");
  await app.button("Save limits").click();
  await expect(app.page.getByRole("alert")).toBeHidden();

  await app.button("New chat").click();
  model.will([call("list_files", {})], [words("x".repeat(32))], [words("Again.")]);
  await app.send("Look");
  await expect(app.conversation).toContainText("this task past your limit of $0.25");
  await expect(app.button("This chat: $0.30")).toBeVisible();
  await app.button("Go on").click();
  await expect(app.button("This chat: $1.10")).toBeVisible();

  await app.send("More");
  await expect(app.conversation).toContainText("this month’s spending past your limit of $1.00");
  await expect(app.button("Go on")).toBeHidden();
  await app.button("Change the limit").click();
  await expect(app.page.getByRole("img", { name: "The most on one day is $1.10" })).toBeVisible();
  await expect(app.page.getByRole("row", { name: /^qwen3:8b/ })).toContainText("$1.10");
  await app.page.getByLabel("Dollars for a month").fill("");
  await app.button("Save limits").click();
  await app.chats.first().click();
  await app.button("Go on").click();
  await expect(app.conversation).toContainText("Again.");
});

test("a gateway's model is neither local nor free, and its cost shows as an estimate", async ({
  fresh: app,
  page,
  computer,
  model,
}) => {
  computer.write(".config/gander/settings.yaml", "limits: {month: 0.05}");
  computer.useModel(`${model.origin}/v1`, "claude-newest");
  await app.launch();
  await expect(page.getByText(`Your text leaves this computer through ${new URL(model.origin).host}`)).toBeVisible();
  await expect(page.getByText("Stays on this computer")).toBeHidden();

  await app.pickMode("Chat only");
  model.will([words("plum ".repeat(800))]);
  await app.send("Write about plums");
  await app.finishes("its cost is an estimate: $10.00 to read and $50.00 to write about 1,500 pages of text.");
  await expect(app.button(/^This chat: \$0\.0\d \(estimate\)$/)).toBeVisible();
  await app.send("More");
  await expect(app.conversation).toContainText("The sum is an estimate");
  await expect(app.button("Go on")).toBeHidden();
  await picture(page, "estimate-chat");

  await app.button("Change the limit").click();
  await expect(page.getByRole("row", { name: /^claude-newest/ })).toContainText("(estimate)");
  await expect(page.getByText(/of this is an estimate.* cautious \$10\.00 to read and \$50\.00/)).toBeVisible();
  await picture(page, "estimate-usage");

  await page.getByRole("tab", { name: "Models" }).click();
  await expect(page.getByText("Your text leaves this computer through")).toHaveCount(2);
  await expect(page.getByText("A program on this computer")).toBeHidden();
  await picture(page, "gateway-settings");

  await page.getByRole("tab", { name: "Advanced" }).click();
  await page.getByText("Price unknown, estimated at $10.00 to read").scrollIntoViewIfNeeded();
  await picture(page, "estimate-price");
  await page.getByLabel("Reading", { exact: true }).fill("3");
  await app.button("Save for this model").click();
  await expect.poll(() => computer.read(".config/gander/settings.yaml")).toMatch(/input: 3\s+output: 50/);
});

test("a program on this computer is not vouched for, and says where the text goes once it knows", async ({
  fresh: app,
  page,
  computer,
  model,
}) => {
  const settings = `provider: office\nmodel: phi4\nproviders: {office: {base_url: "${model.origin}/v1"}}`;
  computer.write(".config/gander/settings.yaml", settings);
  await app.launch();
  await expect(page.getByText("A program on this computer")).toBeVisible();

  model.headers = { "X-Litellm-Model-Api-Base": "https://models.test/v1" };
  model.will([words("Hello.")]);
  await app.send("Hi");
  await app.finishes("Hello.");
  await expect(page.getByText("Your text goes to models.test")).toBeVisible();
  await app.button(/^Model:/).click();
  await expect(page.getByRole("button", { name: /^phi4/ })).toContainText("Your text goes to models.test");
  await expect(page.getByRole("button", { name: /^qwen3:8b/ })).toContainText("Stays on this computer");
  await picture(page, "gateway-picker");
});

test("a limit is read as the user's language writes it", async ({ fresh: app, page, computer, model }) => {
  computer.write(".config/gander/settings.yaml", "language: de\nlimits: {task: 2.5}");
  computer.useModel(`${model.origin}/v1`);
  await app.launch();
  await app.button("Einstellungen").click();
  await page.getByRole("tab", { name: "Verbrauch" }).click();
  await expect(page.getByLabel("Dollar pro Aufgabe")).toHaveValue("2,5");

  await page.getByLabel("Dollar pro Monat").fill("1,000");
  await app.button("Limits speichern").click();
  await expect(page.getByRole("alert")).toContainText("Schreiben Sie 1000 oder 1.");
  await expect(page.getByLabel("Dollar pro Monat")).toBeFocused();
  expect(computer.read(".config/gander/settings.yaml")).not.toContain("month");
  await picture(page, "number-ambiguous");

  await page.getByLabel("Dollar pro Monat").fill("1.000");
  await page.getByLabel("Dollar pro Aufgabe").fill("١٢٫٥");
  await app.button("Limits speichern").click();
  await expect.poll(() => computer.read(".config/gander/settings.yaml")).toMatch(/task: 12\.5,?\s+month: 1000\b/);
  await expect(page.getByLabel("Dollar pro Monat")).toHaveValue("1000");
});

test("a recipe's question takes a number as it is typed, and gives the model a plain one", async ({
  app,
  page,
  model,
}) => {
  await app.button("Library").click();
  await app.button("New recipe").click();
  await page.getByLabel("Name", { exact: true }).fill("Budget");
  await page.getByLabel("What to do").fill("Plan for");
  await app.button("Ask me something each time").click();
  await page.getByLabel("The question for").fill("How much?");
  await page.getByLabel("Kind of answer").selectOption("A number");
  await page.getByLabel("Usual answer").fill("1,500");
  await app.button("Save").click();
  await expect(page.getByLabel("How much?")).toHaveValue("1500");

  await page.getByLabel("How much?").fill("2.500");
  await app.button("Start").click();
  await expect(page.getByRole("alert")).toContainText("Write 2500 or 2.5.");
  await picture(page, "number-recipe");
  model.will([words("Planned.")]);
  await page.getByLabel("How much?").fill("٢٬٥٠٠");
  await app.button("Start").click();
  await app.finishes("Planned.");
  await expect(app.conversation).toContainText("Plan for 2500");
});
