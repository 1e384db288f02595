import { missing } from "../support/skip";
// Installs the packages for real, and so needs root and a machine that can be spared.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Computer } from "../support/computer";
import { call, words } from "../support/model";
import { onPath, repository } from "../support/programs";
import { test, Window } from "../support/window";

const user = "gander-test";
const folder = join(repository, "build/bin/packages");
const packed = (ending: string) => join(folder, readdirSync(folder).find((name) => name.endsWith(ending)) ?? ending);
const run = (command: string, ...args: string[]) => execFileSync(command, args, { encoding: "utf8" }).trim();
const asUser = [`--reuid=${user}`, `--regid=${user}`, "--clear-groups"];

function handlers(computer: Computer): string[] {
  const types = ["x-scheme-handler/gander", "application/x-mcpb"];
  return types.map((type) =>
    execFileSync("xdg-mime", ["query", "default", type], { env: computer.env }).toString().trim(),
  );
}

test("the .deb does the main job for an ordinary user, through an upgrade and to its removal", async ({
  computer,
  model,
}) => {
  if (process.getuid?.() !== 0) missing("root");
  run("useradd", "--no-create-home", "--home-dir", computer.home, user);
  try {
    run("dpkg", "--install", packed(".deb"));
    expect(handlers(computer)).toEqual(["gander.desktop", "gander.desktop"]);
    computer.env.LMSTUDIO_BASE_URL = `${model.origin}/v1`;
    model.title = "A note";
    model.will([call("shell", { command: "id -un > note.txt" })], [words("It is written.")]);
    run("chown", "-R", user, computer.home);
    const open = async (...args: string[]) => {
      await Window.allowInspector(computer);
      return Window.attach(computer, computer.run("setpriv", ...asUser, "gander", ...args));
    };
    let window = await open();
    await window.click("Use LM Studio");
    await window.click("Start chatting");
    await window.pickFolder(computer.path("Letters"));
    await window.pickMode("Ask every time");
    await window.type("Write a note");
    window.xdotool("key", "Return");
    await window.click("Run");
    await expect.poll(() => window.text("nav li")).toBe("A note");
    expect(computer.read("Letters/note.txt")).toBe(`${user}\n`);
    await window.evaluate(`void go.app.Bridge.Call("Schedules.SetBackground", "[true]")`);
    await expect.poll(() => computer.has(".config/autostart/gander.desktop")).toBe(true);
    await window.program.stop();

    run("dpkg", "--install", packed(".deb"));
    expect(computer.has(".config/autostart/gander.desktop")).toBe(true);
    window = await open();
    await window.click("A note");
    await window.click("Undo");
    await expect.poll(() => computer.has("Letters/note.txt")).toBe(false);
    await window.program.stop();

    run("dpkg", "--remove", "gander");
    expect([onPath("gander"), computer.has(".config/autostart/gander.desktop")]).toEqual([undefined, false]);
    expect(handlers(computer)).toEqual(["", ""]);
    expect(readdirSync(computer.path(".local/share/gander/chats"))).toHaveLength(1);
  } finally {
    run("dpkg", "--purge", "gander");
    run("userdel", "--force", user);
  }
});

test("the tarball installs for one user, opens a link, and leaves nothing", async ({ computer }) => {
  run("tar", "-C", computer.path("Letters"), "--strip-components", "1", "-xf", packed(".tar.gz"));
  expect(await computer.run("./install.sh").exited).toEqual([0, null]);
  expect(handlers(computer)).toEqual(["gander.desktop", "gander.desktop"]);

  await Window.allowInspector(computer);
  const entry = computer.path(".local/share/applications/gander.desktop");
  const opener = computer.run("gio", "launch", entry, "gander://extension?cmd=npx&arg=notes&name=Notes");
  const window = await Window.attach(computer, opener);
  await expect.poll(() => window.text("[role=dialog]")).toContain("npx notes");
  window.xdotool("key", "ctrl+q");

  expect(await computer.run("./install.sh", "--remove").exited).toEqual([0, null]);
  expect(handlers(computer)).toEqual(["", ""]);
  expect(computer.tree(".local/bin")).toEqual({});
});
