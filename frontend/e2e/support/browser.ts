import { expect, type Page } from "@playwright/test";
import { test as base, type Computer } from "./computer";
import { chromiumPath, type Program } from "./programs";
import { missing } from "./skip";

/** Gander in a browser, served by `gander web`, and the things that a user does there. */
export class App {
  private server?: Program;

  constructor(
    readonly page: Page,
    private readonly computer: Computer,
  ) {}

  async launch(): Promise<void> {
    this.server = this.computer.gander("gander-cli", "web");
    await this.page.goto(await this.server.prints(/(http:\S+)\n/));
  }

  async quit(signal?: NodeJS.Signals): Promise<void> {
    await this.server?.stop(signal);
  }

  get composer() {
    return this.page.getByRole("textbox", { name: "Message" });
  }

  get conversation() {
    return this.page.getByRole("region", { name: "Conversation" });
  }

  get request() {
    return this.page.getByRole("alertdialog");
  }

  get changes() {
    return this.page.getByRole("group", { name: "Changes" });
  }

  get chats() {
    return this.page.getByRole("navigation").getByRole("listitem");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Begins a task, and so waits for the one before, which the message would otherwise join. */
  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await expect(this.button("Stop")).toBeHidden();
    await this.button("Send").click();
    await expect(this.conversation).toContainText(text);
  }

  /** Waits for the task's closing words, and then for its end. */
  async finishes(words: string): Promise<void> {
    await expect(this.conversation).toContainText(words);
    await expect(this.button("Stop")).toBeHidden();
  }

  /** Answers the open question, and waits until it has gone, since the next may look the same. */
  async answers(answer: () => Promise<void>): Promise<void> {
    const question = await this.request.elementHandle();
    await answer();
    await question?.waitForElementState("hidden");
  }

  async pickFolder(name: string): Promise<void> {
    await this.button(/^Folder:/).click();
    await this.page.getByRole("menuitem", { name: "Choose a folder…" }).click();
    await this.page.getByRole("dialog").getByRole("button", { name }).click();
    await this.button("Use this folder").click();
    await expect(this.button(`Folder: ${name}`)).toBeVisible();
  }

  async pickMode(name: string): Promise<void> {
    await this.button(/^Mode:/).click();
    await this.page.getByRole("menuitemradio", { name }).click();
    await expect(this.button(`Mode: ${name}`)).toBeVisible();
  }

  async openSettings(section: string): Promise<void> {
    await this.button("Settings").click();
    await this.page.getByRole("tab", { name: section }).click();
  }

  /** Adds an extension by its command or address, and returns its card. */
  async addExtension(name: string, pasted: string) {
    await this.openSettings("Extensions");
    await this.button("Add your own").click();
    await this.page.getByLabel("Paste from the extension’s instructions").fill(pasted);
    await this.button("Next").click();
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    await this.button("Add and start").click();
    await expect(this.page.getByRole("dialog")).toBeHidden();
    return this.page.getByRole("group", { name, exact: true });
  }

  /** Returns an extension's card once it shows its tools. */
  async started(name: string) {
    const card = this.page.getByRole("group", { name, exact: true });
    await expect(card.getByRole("button", { name: /^\d+ tool/ })).toBeVisible({ timeout: 60_000 });
    return card;
  }
}

/** `fresh` has not been launched. `app` is on a new chat in the folder Letters, with a model. */
export const test = base.extend<{ fresh: App; app: App }>({
  browser: [
    async ({ playwright, launchOptions }, use) => {
      if (!chromiumPath) missing("Chromium (or set CHROMIUM to a browser's path)");
      const browser = await playwright.chromium.launch(launchOptions);
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  fresh: async ({ page, computer }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new App(page, computer));
    expect(errors).toEqual([]);
  },
  app: async ({ fresh, computer, model }, use) => {
    computer.useModel(`${model.origin}/v1`);
    await fresh.launch();
    await fresh.pickFolder("Letters");
    await use(fresh);
  },
});
