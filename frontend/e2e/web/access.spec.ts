import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import axe from "axe-core";
import { test } from "../support/browser";
import { call, words } from "../support/model";
import { repository } from "../support/programs";
import { screens } from "../support/screens";

function sentencesOf(language: string): (key: string) => string {
  const files = ["frontend/src/locales", "backend/platform/locale"].map(
    (folder) => `${repository}/${folder}/${language}.json`,
  );
  const all = Object.assign({}, ...files.map((file) => JSON.parse(readFileSync(file, "utf8"))));
  return (key) => all[key];
}

test.use({ reducedMotion: "reduce" });

for (const [language, theme] of [
  ["en", "light"],
  ["en", "dark"],
  ["ar", "light"],
  ["zh", "dark"],
] as const) {
  test(`axe finds nothing serious on any screen: ${language}, ${theme}`, async ({
    fresh: app,
    page,
    computer,
    model,
  }) => {
    test.slow();
    computer.write(".config/gander/settings.yaml", `theme: ${theme}`);
    computer.env.LANG = `${language}_XX.UTF-8`;
    for await (const name of screens(app, computer, model, sentencesOf(language))) {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() =>
        (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }),
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect
        .soft(
          serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          name,
        )
        .toEqual([]);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${language}-${theme}-${name}.png` });
    }
    await expect(page.locator("html")).toHaveAttribute("dir", language === "ar" ? "rtl" : "ltr");
  });
}

test("an approval and a finished reply are announced, and the keyboard answers", async ({ app, page, model }) => {
  model.will([call("write_file", { path: "a.txt", content: "a" })], [words("Written.")]);
  await app.pickMode("Ask every time");
  await app.send("Write");
  await expect(page.locator("[aria-live=assertive]").filter({ hasText: "Gander asks" })).toContainText("a.txt");
  await expect(app.button("Write")).toBeEnabled();
  await app.composer.focus();
  const focused = () => app.button("Write").evaluate((button) => button === document.activeElement);
  for (let n = 0; n < 6 && !(await focused()); n++) await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Gander has finished. Written.")).toBeAttached();
  await expect(app.conversation.getByRole("heading")).toHaveText(["Your message", "Gander’s reply"]);
});

test("the text grows, and the language changes at once, also for the back end's messages", async ({ app, page }) => {
  await app.openSettings("General");
  const height = async () => (await page.getByRole("heading", { level: 1 }).boundingBox())?.height ?? 0;
  const before = await height();
  await page.getByText("150%").click();
  await expect.poll(height).toBeCloseTo(1.5 * before, 0);
  await app.button("English").click();
  await page.getByRole("menuitemradio", { name: "Deutsch" }).click();
  const say = sentencesOf("de");
  await app.button(say("chats.new")).click();
  await page.locator("textarea").fill("/goal ");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(say("problem.bareCommand").replace(/{{command}}/g, "/goal"));
});
