import { expect } from "@playwright/test";
import type { SettingsRoute } from "../../src/state/navigation";
import type { App } from "./browser";
import type { Computer } from "./computer";
import { outsideLink } from "./library";
import { call, type ScriptedModel, words } from "./model";

/** Goes through the screens, and yields the name of each while it shows. It finds its way in any language. */
export async function* screens(app: App, computer: Computer, model: ScriptedModel, translate: (key: string) => string) {
  const { page } = app;
  const click = (key: string) => app.button(translate(key)).first().click();
  async function tab(key: string) {
    await page.getByRole("tab", { name: translate(key), exact: true }).click();
    await expect(page.getByRole("tabpanel").getByRole("heading").first()).toBeVisible();
  }
  async function* dialog(name: string, key: string) {
    await click(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    yield name;
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }

  await app.launch();
  await expect(app.button(translate("backup.restore"))).toBeVisible();
  yield "welcome";
  await click("connect.more");
  yield "services";
  await page.getByRole("button", { name: /^Anthropic/ }).click();
  yield "connect";
  await app.quit();
  computer.useModel(`${model.origin}/v1`);
  computer.env.GANDER_MODE = "approve";
  await app.launch();
  await expect(app.button(translate("tour.start"))).toBeVisible();
  yield "new";

  const series = [{ name: "2030", values: [410, 385.5, 520] }];
  model.will(
    [call("write_file", { path: "summary.md", content: "# Spending\n\nMarch was the dearest month.\n" })],
    [call("show_chart", { kind: "bar", title: "Spending", labels: ["Jan", "Feb", "Mar"], series })],
    [call("delegate", { instructions: "Check the sums" })],
    [words("They add up.")],
    [call("ask_user", { question: "Shall I go on?", choices: ["Yes", "No"] })],
    [
      words(
        "**March** was the dearest.\n\n| Month | Sum |\n|---|--:|\n| March | 520 |\n\n```js\nconst sum = 520;\n```",
      ),
    ],
  );
  await page.locator("textarea").fill("Chart my spending");
  await page.keyboard.press("Enter");
  await expect(app.request).toBeVisible();
  yield "approval";
  await click("action.write.button");
  await expect(app.button("Yes")).toBeVisible();
  yield "question";
  await app.button("Yes").click();
  await expect(app.button(translate("files.open"))).toBeVisible();
  yield "chat";
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("march");
  await expect(page.getByRole("option")).toBeVisible();
  yield "search";
  await page.keyboard.press("Enter");
  await expect(page.getByRole("search")).toBeVisible();
  yield "find";

  await click("library.title");
  await expect(app.button(translate("recipes.use")).first()).toBeVisible();
  yield "recipes";
  await click("recipes.new");
  await click("recipes.ask");
  yield "editor";
  await click("cancel");
  await click("backup.importButton");
  await page.getByLabel(translate("recipes.link"), { exact: true }).fill(outsideLink);
  await click("recipes.look");
  await expect(page.getByText("test -d .")).toBeVisible();
  yield "review";
  await click("recipes.accept");
  await expect(page.getByLabel("Whom?")).toBeVisible();
  yield "launch";
  await click("schedules.add");
  await expect(page.getByLabel(translate("times.rhythm"))).toBeVisible();
  yield "times";
  await click("memory.save");
  await expect(app.button(translate("schedules.trial"))).toBeVisible();
  yield "scheduled";
  await click("schedules.later");
  for (const shelf of ["schedules", "apps", "skills"]) {
    await tab(`library.${shelf}`);
    yield shelf;
  }
  yield* dialog("skill", "skills.new");

  await click("settings.title");
  // Each page of the settings is listed, with the buttons that open its dialogs.
  const dialogs: Record<SettingsRoute["section"], string[]> = {
    models: [],
    extensions: ["extensions.own", "catalogue.open", "webSearch.choose"],
    permissions: [],
    memory: ["memory.add"],
    activity: [],
    usage: [],
    general: ["backup.make", "about.licences"],
    advanced: ["plugins.add", "insight.setUp"],
  };
  for (const [section, keys] of Object.entries(dialogs)) {
    await tab(`settings.${section}`);
    yield section;
    for (const key of keys) yield* dialog(key, key);
  }

  model.will([call("move_files", { moves: [{ from: "receipt-*", to: "Receipts/" }] })]);
  await click("chats.new");
  await click("tour.start");
  await expect(app.request).toBeVisible();
  yield "tour";
}
