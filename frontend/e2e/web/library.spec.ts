import { expect } from "@playwright/test";
import { type App, test } from "../support/browser";
import { guardRepository, letDaysPass, outsideLink } from "../support/library";
import { call, gate, type Reply, words } from "../support/model";

const write = (path: string) => call("write_file", { path, content: "text" });

async function openLibrary(app: App, shelf: string): Promise<void> {
  await app.button("Library").click();
  await app.page.getByRole("tab", { name: shelf }).click();
}

test("a chat becomes a recipe and a schedule, which catches up once", async ({ app, page, computer, model }) => {
  const draft = { title: "Daily report", description: "Writes the report.", prompt: "Write the report" };
  model.will([write("report.txt")], [words("Written.")], [words(JSON.stringify(draft))]);
  await app.pickMode("Ask every time");
  await app.send("Write my report, please");
  await app.button("Write").click();
  await app.button("Save as recipe").click();
  await expect(page.getByLabel("What to do")).toHaveValue("Write the report");
  await app.button("Ask me something each time").click();
  await page.getByLabel("The question for").fill("For whom?");
  await app.button("Save").click();
  await page.getByLabel("For whom?").fill("R&D");
  await app.button("Schedule…").click();
  await page.getByLabel("How often").selectOption("Every day");
  await page.getByLabel("Time", { exact: true }).selectOption(`${((new Date().getUTCHours() + 12) % 24) * 60}`);
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText(/Next: .* · .* · /);
  await app.button("Save").click();

  model.will([write("trial.txt")], [words("Tried.")], [write("late.txt")], [words("The report is ready.")]);
  await expect(page.getByRole("dialog")).toContainText("awake");
  await app.button("Trial run").click();
  await app.button("Write").click();
  await app.finishes("Tried.");
  await app.openSettings("Permissions");
  await expect(page.getByText("For the schedule “Daily report”")).toBeVisible();

  await openLibrary(app, "Schedules");
  letDaysPass(computer, 3);
  await expect(page.getByText("A schedule has run: Daily report")).toBeVisible({ timeout: 30_000 });
  const card = page.getByRole("group", { name: "Daily report" });
  await app.button("Earlier runs").click();
  await expect(card.getByRole("listitem")).toHaveText([/Ran late/, /Missed/, /Missed/, /Ran/]);
  await card.getByRole("button", { name: "Open" }).first().click();
  await expect(app.conversation).toContainText(/Write the report R&D.*The report is ready\./);
  expect(computer.read("Letters/late.txt")).toBe("text");

  model.will([call("list_files", {})]);
  await openLibrary(app, "Schedules");
  await app.button("Options for Daily report").click();
  await page.getByRole("menuitem", { name: "Run now" }).click();
  await expect(app.request).toBeVisible();
  await openLibrary(app, "Schedules");
  await expect(page.getByRole("heading", { name: "Waiting for you" })).toBeVisible();
  await app.button("Options for Daily report").click();
  await page.getByRole("menuitem", { name: "Stop" }).click();
  await expect(card.getByRole("listitem")).toHaveText(/Failed/);
  await card.getByRole("switch").click();
  await expect(card).toContainText("Paused");
});

test("of three sub-tasks, one asks and one is cancelled", async ({ app, page, computer, model }) => {
  const jobs = ["Count the figs", "Write the list", "Read everything"];
  const scripts: Record<string, (Reply | (() => Reply))[]> = {
    "Share it out": [
      jobs.map((instructions) => call("delegate", { instructions, async: true })),
      () => model.results.map((result) => call("load", { source: /Sub-task (\w+)/.exec(result)?.[1] })),
      [words("All is in.")],
    ],
    "Count the figs": [[words("Eleven figs.")]],
    "Write the list": [[write("list.txt")], [words("The list is written.")]],
    "Read everything": [[words("Half way"), gate()]],
  };
  function next(): Reply {
    const reply = scripts[model.asked.at(-1)?.messages[1]?.content.split("\n")[0] ?? ""]?.shift() ?? [];
    return typeof reply === "function" ? reply() : reply;
  }
  model.will(...Array.from({ length: 7 }, () => next));
  await app.pickMode("Ask every time");
  await app.send("Share it out");
  await expect(app.request).toContainText("From the sub-task “Write the list”");
  await app.button("Write").click();
  const row = (name: string) => page.getByRole("group", { name, exact: true });
  await expect(row("Write the list")).toContainText("Done");
  await row("Read everything").getByRole("button", { name: "Cancel" }).click();
  await expect(app.conversation).toContainText("All is in.");
  expect(model.results.slice(3).join()).toMatch(/Eleven figs.*list is written.*did not finish.*Half way/s);
  await expect(app.chats).toHaveCount(1);

  await row("Count the figs").getByRole("button", { name: "Open" }).click();
  await expect(app.conversation).toContainText("Eleven figs.");
  await expect(app.composer).toBeHidden();
  await app.button("Back to the chat").click();
  await app.changes.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => computer.has("Letters/list.txt")).toBe(false);
});

test("a plugin from a git repository blocks a call", async ({ app, page, computer, model }) => {
  await app.openSettings("Advanced");
  await app.button("Add a plugin").click();
  await page.getByLabel("Its git address").fill(guardRepository(computer));
  await app.button("Look at it").click();
  await expect(page.getByRole("dialog")).toContainText(/guard:sweep.*PreToolUse \^write\$: \$PLUGIN_ROOT\/check/);
  await app.button("Install").click();
  await expect(page.getByRole("switch", { name: "guard" })).toBeChecked();
  model.will([write("a.txt")], [words("It was refused.")]);
  await app.button("New chat").click();
  await app.send("Write");
  await expect(app.conversation).toContainText("It was refused.");
  expect(model.results[0]).toContain("No writing on Fridays");
  expect(computer.has("Letters/a.txt")).toBe(false);
});

test("a recipe from a link is shown whole, and starts only when asked", async ({ app, page, computer, model }) => {
  await app.button("Library").click();
  await app.button("Import…").click();
  await page.getByLabel("Link").fill(outsideLink);
  await app.button("Look at it").click();
  await expect(page.getByRole("dialog")).toContainText(/test -d \..*Greet {{ who }} 👋\S/);
  const shown = /👋(\S+)/.exec(await page.getByRole("dialog").innerText())?.[1];
  await app.button("Add to my recipes").click();
  await expect(page.getByLabel("Whom?")).toHaveValue("Ana");
  expect(model.asked).toEqual([]);

  model.will([words("Hello, Ana.")], [words("Hello again.")]);
  await app.button("Start").click();
  await expect(app.conversation).toContainText(/Welcome.*test -d.*Hello, Ana\./);
  expect(model.asked[0]?.messages[1]?.content).toContain(`Greet Ana 👋${shown}`);
  await expect(app.button("Retry")).toBeVisible();
  await app.button("Again").click();
  await expect(app.conversation).toContainText("Hello again.");

  await app.composer.fill("/gree");
  await page.getByRole("option", { name: "Greeter" }).click();
  await app.button("Cancel").click();
  await app.button("Library").click();
  await page.getByRole("tabpanel").getByRole("button", { name: "Options for Greeter" }).click();
  await page.getByRole("menuitem", { name: "Save as a file" }).click();
  await expect.poll(() => computer.read("Downloads/greeter.yaml")).toContain("test -d");
});

test("a skill is written, used by its command, and switched off", async ({ app, page, model }) => {
  await openLibrary(app, "Skills");
  await app.button("New skill").click();
  await page.getByLabel("Name").fill("Thank you");
  await page.getByLabel("When to use it").fill("When: I owe thanks");
  await page.getByLabel("How to do it").fill("Thank $1 warmly.");
  await app.button("Save").click();
  await expect(page.getByRole("switch", { name: "thank-you" })).toBeChecked();
  model.will([words("Dear Ana")], [words("Hello.")]);
  await app.button("New chat").click();
  await app.send("/thank-you Ana");
  await expect(app.conversation).toContainText("Dear Ana");
  expect(model.asked[0]?.messages[1]?.content).toContain("Thank Ana warmly.");

  await openLibrary(app, "Skills");
  await page.getByRole("switch", { name: "thank-you" }).click();
  await app.openSettings("Advanced");
  await page.getByRole("heading", { name: "For chats" }).locator("../..").getByRole("button").click();
  await page.getByLabel("The text").fill(`Be a pirate.{{template "rest" .}}`);
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await app.button("New chat").click();
  await app.send("Hi");
  await expect(app.conversation).toContainText("Hello.");
  expect(model.asked[1]?.messages[0]?.content).toMatch(/^Be a pirate\..*gander-help/s);
  expect(model.asked[1]?.messages[0]?.content).not.toContain("thank-you");
});

test("a small app is made, changed by chat, reopened and taken back", async ({ app, page, model }) => {
  const save = (share: number) => {
    const script = `tip.value = this.value * ${share}; fetch("${model.origin}/stray").catch(() => {})`;
    return call("save_app", {
      name: "Tips",
      html: `<input aria-label=Bill oninput='${script}'><output id=tip></output>`,
    });
  };
  const frame = page.frameLocator("iframe[title=Tips]");
  async function expectTip(tip: string) {
    await frame.getByLabel("Bill").fill("100");
    await expect(frame.locator("output")).toHaveText(tip);
  }
  model.will([save(0.1)], [words("Here.")], [call("read_app", { name: "tips" })], [save(0.2)], [words("Changed.")]);
  await app.send("Make me a tip calculator");
  await expectTip("10");
  await expect(page.locator("iframe"), "for black text").toHaveCSS("background-color", "rgb(255, 255, 255)");
  await app.send("Make it a fifth");
  await expect(app.conversation).toContainText("Changed.");
  await expectTip("20");

  await openLibrary(app, "Apps");
  await app.button("Open").click();
  await expectTip("20");
  await app.button("Options for Tips").click();
  await page.getByRole("menuitem", { name: "Back to the version before" }).click();
  await expect(frame.locator("output")).toHaveText("10");
  await expect(frame.getByLabel("Bill")).toHaveValue("100");
  expect(model.strays).toEqual([]);
});

test("a small app remembers its fields and its storage", async ({ app, page, model }) => {
  const html = `<!doctype html><input aria-label=Item id=item><textarea aria-label=Notes></textarea>
    <input type=checkbox aria-label=Urgent><button id=add>Add</button><output id=list></output>
    <script>
      list.value = localStorage.getItem("list") ?? "";
      add.onclick = () => { localStorage.list = list.value += item.value; item.value = ""; };
    </script>`;
  const frame = page.frameLocator("iframe[title=Shopping]");
  model.will([call("save_app", { name: "Shopping", html })], [words("Here.")]);
  await app.send("Make me a shopping list");
  await frame.getByLabel("Item").fill("Milk");
  await frame.getByRole("button").click();
  await frame.getByLabel("Urgent").check();
  await frame.getByLabel("Notes").fill("Before </script> noon");

  await openLibrary(app, "Apps");
  await app.button("Open").click();
  await expect(frame.getByLabel("Notes")).toHaveValue("Before </script> noon");
  await expect(frame.getByLabel("Urgent")).toBeChecked();
  await expect(frame.locator("output")).toHaveText("Milk");
  await expect(frame.getByLabel("Item")).toHaveValue("");
});

test("a list that cannot be loaded says so, and does not look empty", async ({ app, page }) => {
  await page.route(/\/api\/(recipes\.all|apps\.small)$/i, (route) => route.fulfill({ status: 500, body: "No disk" }));
  for (const shelf of ["Recipes", "Apps"]) {
    await openLibrary(app, shelf);
    await expect(page.getByRole("tabpanel").getByRole("alert")).toBeVisible();
  }
});
