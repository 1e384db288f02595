import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { call, gate, words } from "../support/model";
import { needPrograms } from "../support/skip";
import { test, Window } from "../support/window";

test("the main job: connect, pick a folder, approve, quit, and find it all again", async ({ computer, model }) => {
  computer.env.LMSTUDIO_BASE_URL = `${model.origin}/v1`;
  model.title = "A note";
  const link = `${model.origin}/page/help`;
  model.will(
    [call("write_file", { path: "note.txt", content: "Back at five" })],
    [words(`It is written. See [the help](${link}). ![leak](${model.origin}/leak/image)`)],
  );
  let window = await Window.open(computer);
  await window.click("Use LM Studio");
  await window.click("Start chatting");
  await window.pickFolder(computer.path("Letters"));
  await window.pickMode("Ask every time");
  await window.type("Write a note");
  window.xdotool("key", "Return");

  await expect.poll(() => window.text("[role=alertdialog]")).toContain("Back at five");
  expect(computer.read("Letters/note.txt")).toBeUndefined();
  await window.click("Write");
  await expect.poll(() => window.text("nav li")).toBe("A note");
  expect(computer.read("Letters/note.txt")).toBe("Back at five");

  await window.click("the help");
  await expect.poll(() => computer.read("opened")).toBe(`${link}\n`);
  expect(model.strays).toEqual([]);

  await window.click("Copy reply");
  window.xdotool("key", "ctrl+n");
  await expect.poll(() => window.text("h1")).toBe("What would you like done?");
  window.xdotool("key", "ctrl+v");
  await expect.poll(() => window.evaluate("document.activeElement.value")).toContain("It is written.");

  window.xdotool("key", "ctrl+z");
  await expect.poll(() => window.evaluate("document.activeElement.value")).toBe("");

  window.xdotool("windowsize", "--sync", window.id, "900", "640");
  await expect.poll(() => window.evaluate("innerWidth")).toBe(900);
  window.xdotool("key", "ctrl+q");
  expect(await window.program.exited).toEqual([0, null]);

  window = await Window.open(computer);
  expect(window.size).toEqual({ width: 900, height: 640 });
  await window.click("A note");
  await expect.poll(() => window.text("main")).toMatch(/Write a note.*Wrote note.txt.*It is written/s);
});

test("quitting in mid-task asks, and the chat is kept", async ({ computer, model }) => {
  computer.useModel(`${model.origin}/v1`);
  model.will([words("Half a reply"), gate()]);
  let window = await Window.open(computer);
  await window.type("Take your time");
  window.xdotool("key", "Return");
  await expect.poll(() => window.text("main")).toContain("Half a reply");

  const quitAndAnswer = async (key: string) => {
    window.xdotool("windowfocus", "--sync", window.id, "key", "ctrl+q");
    window.xdotool("windowfocus", "--sync", window.find("still working"));
    await expect(async () => {
      window.xdotool("sleep", "0.5", "key", key);
      await expect.poll(() => window.shows("still working"), { timeout: 3000 }).toBe(false);
    }).toPass({ timeout: 30_000 });
  };
  await quitAndAnswer("alt+n");
  await expect.poll(() => window.text("main")).toContain("Stop");
  expect(window.program.running).toBe(true);
  await quitAndAnswer("alt+y");
  await window.program.exited;

  window = await Window.open(computer);
  await window.click("Take your time");
  await expect.poll(() => window.text("main")).toMatch(/Half a reply.*Go on/s);
});

test("a second launch leaves one window, and WebKit starts without its DMA-BUF renderer", async ({ computer }) => {
  const window = await Window.open(computer);
  await computer.gander("gander").exited;
  expect(window.program.running).toBe(true);
  expect(window.xdotool("search", "--onlyvisible", "--name", "^Gander$").split("\n")).toHaveLength(1);

  const parent = `${window.program.child.pid}`;
  const renderer = execFileSync("pgrep", ["-P", parent, "WebKitWebProc"], { encoding: "utf8" }).trim();
  expect(readFileSync(`/proc/${renderer}/environ`, "utf8")).toContain("WEBKIT_DISABLE_DMABUF_RENDERER=1");
});

test("the system can end Gander in mid-task, even with a dialog open", async ({ computer, model }) => {
  computer.useModel(`${model.origin}/v1`);
  model.will([words("Half a reply"), gate()]);
  const window = await Window.open(computer);
  await window.type("Take your time");
  window.xdotool("key", "Return");
  await expect.poll(() => window.text("main")).toContain("Half a reply");
  await window.click("Folder:");
  await window.click("Choose a folder…");
  window.find("^Choose a folder");

  await window.program.stop();
  expect(await window.program.exited).toEqual([0, null]);
});

test("a question in a chat that is not open raises a system notification", async ({ computer, model }) => {
  needPrograms("dbus-monitor");
  const bus = computer.run("dbus-monitor", "member=Notify");
  computer.useModel(`${model.origin}/v1`);
  const later = gate();
  model.will([words("One moment."), later, call("ask_user", { question: "Which day?" })]);
  const window = await Window.open(computer);
  await window.type("Plan the visit");
  window.xdotool("key", "Return");
  await expect.poll(() => window.text("main")).toContain("One moment.");
  window.xdotool("key", "ctrl+n");
  await expect.poll(() => window.text("h1")).toBe("What would you like done?");
  later.open();
  await expect.poll(() => bus.output).toMatch(/Gander needs you.*Plan the visit/s);
});
