import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../../..");

export function onPath(name: string): string | undefined {
  return process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

// The shell draws no browser around the page, which halves the time of a test.
const chromiums = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
export const chromiumPath = process.env.CHROMIUM ?? chromiums.map(onPath).find(Boolean);

/** A child process whose output is kept. */
export class Program {
  readonly child: ChildProcess;
  readonly exited: Promise<unknown>;
  output = "";

  constructor(command: string, args: string[], options: SpawnOptions = {}) {
    this.child = spawn(command, args, options);
    this.exited = once(this.child, "exit");
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on("data", (data) => {
        this.output += data;
      });
    }
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Waits until the output matches, and returns the first group. */
  async prints(pattern: RegExp): Promise<string> {
    for (;;) {
      const match = pattern.exec(this.output);
      if (match) return match[1] ?? "";
      if (!this.running) throw new Error(`${this.child.spawnfile} ended with: ${this.output}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.child.kill(signal);
    await this.exited;
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function isRunning(name: string): boolean {
  return spawnSync("pgrep", ["-f", `^${name}`]).status === 0;
}
