import { join } from "node:path";
import { expect } from "@playwright/test";
import { freePort, repository } from "../support/programs";
import { test, Window } from "../support/window";

// A model on two cores reads about twenty tokens a second.
const slowly = { timeout: 480_000 };

test("a real model, asked in the window, writes a file once that is approved", async ({ computer }, info) => {
  const cache = process.env.GANDER_LIVE_CACHE ?? "";
  const port = await freePort();
  const server = computer.run(
    join(cache, "programs/bin/llama-server"),
    ...["--model", join(cache, "model.gguf"), "--alias", "SmolLM2-1.7B", "--host", "127.0.0.1", "--port", `${port}`],
    ...["--ctx-size", "8192", "--parallel", "1", "--temp", "0", "--n-predict", "300"],
    ...["--jinja", "--chat-template-file", join(repository, "build/live/tools.jinja")],
  );
  await server.prints(/server is listening/);
  computer.env.LLAMACPP_BASE_URL = `http://127.0.0.1:${port}/v1`;

  const window = await Window.open(computer);
  await window.click("Use llama.cpp");
  await window.click("Start chatting");
  await window.pickFolder(computer.path("Letters"));
  await window.pickMode("Ask every time");
  await window.type("Write a file named note.txt with a short note that thanks my neighbour for watering the plants");
  window.xdotool("key", "Return");

  await expect.poll(() => window.text("[role=alertdialog] h2"), slowly).toBe("Write note.txt?");
  expect(computer.read("Letters/note.txt")).toBeUndefined();
  const shown = await window.text("[role=alertdialog] ins");
  await expect
    .poll(() => window.evaluate(`document.querySelector("[role=alertdialog] :disabled") === null`))
    .toBe(true);
  window.xdotool("mousemove", "0", "0", "sleep", "1");
  window.screenshot(info.outputPath("approval.png"));

  await window.click("Write");
  await expect.poll(() => window.text("article .markdown"), slowly).not.toBe("");
  await expect.poll(() => window.text("main"), slowly).not.toContain("Stop");
  expect(await window.text("main")).toContain("Wrote note.txt");
  expect(computer.read("Letters/note.txt")).toContain(shown);
  expect(computer.read("Letters/note.txt")).toMatch(/plants/i);
  window.screenshot(info.outputPath("done.png"));
});
