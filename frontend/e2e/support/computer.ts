import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { test as base, expect } from "@playwright/test";
import { ScriptedModel } from "./model";
import { Program, repository } from "./programs";
import { needPrograms } from "./skip";

/** A user's computer for one test: a new home folder, and an environment in which every address is ours. */
export class Computer {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "gander-")));
  readonly env: Record<string, string>;
  private readonly programs: Program[] = [];

  constructor(origin: string) {
    this.env = {
      PATH: `${this.path("bin")}:${process.env.PATH}`,
      HOME: this.home,
      LANG: "C.UTF-8",
      GANDER_CONTAINER_ENGINE: "no-engine",
      XDG_CONFIG_HOME: this.path(".config"),
      XDG_DATA_HOME: this.path(".local/share"),
      XDG_RUNTIME_DIR: this.path("run"),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.path("run/bus")}`,
    };
    for (const service of ["ANTHROPIC", "OPENAI", "CHATGPT", "OPENROUTER", "OLLAMA", "LMSTUDIO", "LLAMACPP"]) {
      this.env[`${service}_BASE_URL`] = `${origin}/absent`;
    }
    for (const name of [
      "OSV_ENDPOINT",
      "CHATGPT_ISSUER_URL",
      "CHATGPT_USAGE_URL",
      "GANDER_REGISTRY_URL",
      "GANDER_PRICES_URL",
      "GANDER_VERSIONS_URL",
      "GANDER_NODE_MIRROR",
      "GANDER_UV_MIRROR",
      "HF_ENDPOINT",
      "GANDER_LLAMA_RELEASE",
    ]) {
      this.env[name] = `${origin}/absent`;
    }
    mkdirSync(this.path("run"), { mode: 0o700 });
    mkdirSync(this.path("Letters"));
    this.write("bin/xdg-open", `#!/bin/sh\necho "$1" >> "$HOME/opened"\n`, 0o755);
  }

  path(name: string): string {
    return join(this.home, name);
  }

  write(name: string, content: string, mode = 0o644): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content, { mode });
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string | undefined {
    return this.has(name) ? readFileSync(this.path(name), "utf8") : undefined;
  }

  /** Returns all that is in a folder: each file's content, or null for a folder. */
  tree(name: string): Record<string, string | null> {
    const entries = readdirSync(this.path(name), { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(this.path(name), path), entry.isFile() ? readFileSync(path, "utf8") : null];
    });
    return Object.fromEntries(entries);
  }

  /** Makes Gander skip its first run, and use the server at this address. */
  useModel(address: string, name = "qwen3:8b"): void {
    Object.assign(this.env, { GANDER_PROVIDER: "llamacpp", GANDER_MODEL: name, LLAMACPP_BASE_URL: address });
  }

  run(command: string, ...args: string[]): Program {
    const program = new Program(command, args, { env: this.env, cwd: this.path("Letters") });
    this.programs.push(program);
    return program;
  }

  gander(binary: "gander" | "gander-cli", ...args: string[]): Program {
    return this.run(join(repository, "build/bin", binary), ...args);
  }

  /** Starts a session bus that starts no service by itself. */
  async startBus(): Promise<void> {
    needPrograms("dbus-daemon");
    const policy = `<policy context="default"><allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>`;
    this.write("bus.conf", `<busconfig><listen>${this.env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`);
    await this.run("dbus-daemon", "--config-file", this.path("bus.conf"), "--print-address", "--nofork").prints(
      /unix:/,
    );
  }

  /** Starts a real, unlocked gnome-keyring. */
  async startKeyring(): Promise<Program> {
    needPrograms("gnome-keyring-daemon", "dbus-send");
    await this.startBus();
    const keyring = this.run("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets");
    keyring.child.stdin?.end("password");
    await expect.poll(() => this.askKeyring("ReadAlias", "string:default")).toContain("collection/login");
    return keyring;
  }

  async askKeyring(method: string, argument: string): Promise<string> {
    const target = ["--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
    const send = this.run(
      "dbus-send",
      "--print-reply",
      ...target,
      `org.freedesktop.Secret.Service.${method}`,
      argument,
    );
    await send.exited;
    return send.output;
  }

  async close(): Promise<void> {
    for (const program of this.programs.toReversed()) await program.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export const test = base.extend<{ model: ScriptedModel; computer: Computer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    model.close();
    expect(model.violations).toEqual([]);
  },
  computer: async ({ model }, use) => {
    const computer = new Computer(model.origin);
    await use(computer);
    await computer.close();
  },
});
