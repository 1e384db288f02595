import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import WebSocket from "ws";
import { test as base, type Computer } from "./computer";
import { freePort, type Program } from "./programs";
import { needPrograms } from "./skip";

/** Gives the computer a screen and a session bus. */
async function startScreen(computer: Computer): Promise<void> {
  needPrograms("Xvfb", "xdotool", "import", "pgrep");
  const screen = computer.run("Xvfb", "-displayfd", "1", "-screen", "0", "1440x960x24", "-nolisten", "tcp");
  Object.assign(computer.env, { DISPLAY: `:${await screen.prints(/^(\d+)\n/m)}`, NO_AT_BRIDGE: "1" });
  await computer.startBus();
}

/** The shipped program's own window: read through WebKit's inspector, and driven by real clicks and keys. */
export class Window {
  private lastId = 0;
  private readonly waiting = new Map<number, (value: unknown) => void>();

  private constructor(
    private readonly computer: Computer,
    readonly program: Program,
    private readonly socket: WebSocket,
    private readonly targetId: string,
  ) {
    // The window may close at any moment, which breaks the socket and is no fault.
    socket.on("error", () => {});
    socket.on("message", (data) => {
      const { method, params } = JSON.parse(String(data));
      if (method !== "Target.dispatchMessageFromTarget") return;
      const { id, result } = JSON.parse(params.message);
      this.waiting.get(id)?.(result?.result?.value);
    });
  }

  static async open(computer: Computer, ...args: string[]): Promise<Window> {
    await Window.allowInspector(computer);
    return Window.attach(computer, computer.gander("gander", ...args));
  }

  static async allowInspector(computer: Computer): Promise<void> {
    Object.assign(computer.env, { GANDER_INSPECT: "1", WEBKIT_INSPECTOR_HTTP_SERVER: `127.0.0.1:${await freePort()}` });
  }

  static async attach(computer: Computer, program: Program): Promise<Window> {
    const address = computer.env.WEBKIT_INSPECTOR_HTTP_SERVER;
    let listing = "";
    await expect(async () => {
      listing = await (await fetch(`http://${address}/`)).text();
      expect(listing).toContain("wails://");
    }).toPass({ timeout: 30_000 });

    const socket = new WebSocket(`ws://${address}${/\/socket\/[^']+/.exec(listing)?.[0]}`);
    const [created] = await once(socket, "message");
    const window = new Window(computer, program, socket, JSON.parse(String(created)).params.targetInfo.targetId);
    await expect.poll(() => window.text("main")).not.toBe("");
    window.xdotool("windowfocus", window.id);
    return window;
  }

  get id(): string {
    return this.find("^Gander$");
  }

  /** The id of a window of this screen, by its title, once it is there. */
  find(title: string): string {
    return this.xdotool("search", "--sync", "--onlyvisible", "--name", title).split("\n")[0] ?? "";
  }

  shows(title: string): boolean {
    return spawnSync("xdotool", ["search", "--onlyvisible", "--name", title], { env: this.computer.env }).status === 0;
  }

  xdotool(...args: string[]): string {
    return execFileSync("xdotool", args, { env: this.computer.env, encoding: "utf8", timeout: 20_000 }).trim();
  }

  evaluate<T>(expression: string): Promise<T> {
    this.lastId++;
    const id = this.lastId;
    const message = JSON.stringify({ id, method: "Runtime.evaluate", params: { expression, returnByValue: true } });
    this.socket.send(
      JSON.stringify({ id, method: "Target.sendMessageToTarget", params: { targetId: this.targetId, message } }),
    );
    return new Promise((resolve) => this.waiting.set(id, resolve as (value: unknown) => void));
  }

  text(selector: string): Promise<string> {
    return this.evaluate(`document.querySelector(${JSON.stringify(selector)})?.innerText.trim() ?? ""`);
  }

  /** Clicks the last control whose label or text starts with these words, once it is enabled and at rest. */
  async click(label: string): Promise<void> {
    const centre = () =>
      this.evaluate<string | undefined>(`(() => {
        const controls = [...document.querySelectorAll("a, button, [role^=menuitem], [role=radio], [role=switch]")];
        const control = controls.findLast((c) => (c.ariaLabel ?? c.innerText).startsWith(${JSON.stringify(label)}));
        control?.scrollIntoView({ block: "nearest" });
        const box = control?.disabled || control?.closest("[inert]") ? undefined : control?.getBoundingClientRect();
        return box && [Math.round(box.x + box.width / 2), Math.round(innerHeight - box.y - box.height / 2)].join();
      })()`);
    let place: string | undefined;
    await expect(async () => {
      const before = place;
      place = await centre();
      expect(place, `a control named ${label}`).toBeDefined();
      expect(place).toBe(before);
    }).toPass({ timeout: 15_000, intervals: [80] });

    // The position is measured from the bottom, because the menu bar is above the page.
    const [x = 0, fromBottom = 0] = (place ?? "").split(",").map(Number);
    this.xdotool("mousemove", "--window", this.id, `${x}`, `${this.size.height - fromBottom}`, "click", "1");
  }

  /** Types into the focused field, and waits until the text has arrived there. */
  async type(text: string): Promise<void> {
    await expect.poll(() => this.evaluate("document.activeElement.tagName")).toMatch(/INPUT|TEXTAREA/);
    this.xdotool("type", "--delay", "8", text);
    await expect.poll(() => this.evaluate("document.activeElement.value")).toContain(text);
  }

  get size(): { width: number; height: number } {
    const [, width, height] = /Geometry: (\d+)x(\d+)/.exec(this.xdotool("getwindowgeometry", this.id)) ?? [];
    return { width: Number(width), height: Number(height) };
  }

  /** Picks a folder in GTK's dialog. The path is pasted, because its completion swallows typed letters. */
  async pickFolder(path: string): Promise<void> {
    await this.evaluate(`void go.app.Bridge.Call("Desktop.Copy", ${JSON.stringify(JSON.stringify([`${path}/`]))})`);
    const name = path.split("/").at(-1);
    const shown = () => this.text("[aria-label^='Folder:']");
    // The dialog gives no sign of being ready for a key, so this tries until the folder is shown.
    await expect(async () => {
      if ((await shown()) === name) return;
      if (!this.shows("^Choose a folder")) {
        await this.click("Folder:");
        await this.click("Choose a folder…");
      }
      this.xdotool("windowfocus", "--sync", this.find("^Choose a folder"));
      for (const key of ["ctrl+l", "ctrl+v", "Return"]) this.xdotool("sleep", "1", "key", key);
      await expect.poll(shown, { timeout: 5000 }).toBe(name);
    }).toPass({ timeout: 45_000 });
    this.xdotool("windowfocus", this.id);
  }

  async pickMode(name: string): Promise<void> {
    await this.click("Mode:");
    await this.click(name);
  }

  screenshot(path: string): void {
    execFileSync("import", ["-window", this.id, path], { env: this.computer.env });
  }
}

/** Tests that have a screen. One that fails leaves a picture of it. */
export const test = base.extend({
  computer: async ({ computer }, use, info) => {
    await startScreen(computer);
    await use(computer);
    if (info.status !== info.expectedStatus) {
      execFileSync("import", ["-window", "root", info.outputPath("screen.png")], { env: computer.env });
    }
  },
});
