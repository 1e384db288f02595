import { expect } from "@playwright/test";
import { test } from "../support/browser";
import type { Computer } from "../support/computer";
import { startHub } from "../support/hub";
import { gate, key, words } from "../support/model";
import { serve } from "../support/server";

/** Puts a llama-server on the PATH that passes each request on to the scripted model. */
function standInForLlama(computer: Computer, origin: string) {
  const script = `const net = require("node:net");
    if (!process.argv.includes("--port")) process.exit();
    net.createServer((one) => {
      const other = net.connect(${new URL(origin).port}, "127.0.0.1");
      for (const [from, to] of [[one, other], [other, one]]) from.on("error", () => to.destroy()).pipe(to);
    }).listen(Number(process.argv[process.argv.indexOf("--port") + 1]), "127.0.0.1");`;
  computer.write("bin/llama-server", `#!${process.execPath}\n${script}`, 0o755);
}

test("a model is downloaded to run on this computer, stopped halfway, resumed, used and removed", async ({
  fresh,
  computer,
  model,
}) => {
  standInForLlama(computer, model.origin);
  computer.write("weights", "GGUF".padEnd(4e6));
  const hub = await startHub(computer.path("weights"), gate());
  computer.env.HF_ENDPOINT = hub.origin;
  await fresh.launch();
  await expect(fresh.page.getByRole("main").getByRole("button")).toHaveText([
    /^Continue with ChatGPT/,
    /^Run on this computer/,
    /^Sign in with OpenRouter/,
    /^Anthropic/,
    /^OpenAI/,
    "More services…",
    "Restore a backup…",
  ]);
  await fresh.button(/^Run on this computer/).click();
  await fresh.page.getByRole("radio", { name: "Qwen3.5-2B · 1.9 GB" }).click();
  await fresh.button("Download").click();
  await expect(fresh.page.getByRole("progressbar")).toHaveAccessibleName(/^Downloading the model: .* of 4 MB/);
  await fresh.button("Cancel").click();
  await expect(fresh.page.getByText("What was downloaded is kept")).toBeVisible();
  await fresh.button("Download").click();
  await fresh.button("Start chatting").click();
  expect(hub.ranges[1]).toBeGreaterThan(0);

  await fresh.quit();
  await fresh.launch();
  model.will([words("From this computer.")]);
  await fresh.send("Hello");
  await expect(fresh.conversation).toContainText("From this computer.");
  await expect(fresh.button(/^This chat:/)).toBeHidden();

  await fresh.openSettings("Models");
  await fresh.button("Disconnect").click();
  await expect(async () => {
    await fresh.page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
    await expect(fresh.page.getByRole("dialog")).toBeHidden({ timeout: 1000 });
  }).toPass(); // it is refused while the model names the chat
  expect(computer.has(".local/share/gander/models")).toBe(false);
});

test("a slow computer is offered the smallest model, with how long a step takes", async ({
  fresh,
  computer,
  model,
}) => {
  standInForLlama(computer, model.origin);
  computer.write("bin/llama-bench", `#!/bin/sh\necho '[{"avg_ts":300},{"n_gen":16,"avg_ts":100}]'`, 0o755);
  await fresh.launch();
  await fresh.button(/^Run on this computer/).click();
  await expect(fresh.page.getByRole("radio", { checked: true })).toHaveText(/Qwen3.5-2B.*About 36s a step/);
});

test("no model is downloaded while llama.cpp cannot start, and the cause is named", async ({ fresh, computer }) => {
  const complaint = "error while loading shared libraries: libgomp.so.1: cannot open shared object file";
  computer.write("bin/llama-server", `#!/bin/sh\necho '${complaint}' >&2; exit 127`, 0o755);
  computer.write("weights", "GGUF");
  const hub = await startHub(computer.path("weights"));
  computer.env.HF_ENDPOINT = hub.origin;
  await fresh.launch();
  await fresh.button(/^Run on this computer/).click();
  await expect(fresh.page.getByRole("alert")).toContainText("needs libgomp.so.1");
  const answered = fresh.page.waitForResponse((response) =>
    /download/i.test(response.url() + response.request().postData()),
  );
  await fresh.button("Download").click();
  await answered;
  await expect(fresh.page.getByRole("alert")).toContainText("needs libgomp.so.1");
  expect(hub.ranges).toEqual([]);
});

test("a GGUF file of the user's own is taken, and another file is named", async ({ fresh, computer, model }) => {
  standInForLlama(computer, model.origin);
  computer.write("page.gguf", "<html>");
  computer.write("Mine.gguf", "GGUF");
  await fresh.launch();
  await fresh.button(/^Run on this computer/).click();
  await fresh.button("Use a GGUF file that I have…").click();
  await fresh.button("page.gguf").click();
  await expect(fresh.page.getByRole("alert")).toContainText("page.gguf is not a model");
  await fresh.button("Use a GGUF file that I have…").click();
  await fresh.button("Mine.gguf").click();
  await fresh.button("Start chatting").click();
  await expect(fresh.button("Model: Mine")).toBeVisible();
});

function serveJSON(answer: (path: string) => object) {
  return serve((request, response) => response.end(JSON.stringify(answer(request.url ?? ""))));
}

test("signing in with OpenRouter goes through the browser, and each model shows its price", async ({
  fresh,
  computer,
}) => {
  const pricing = { prompt: "0.000003", completion: "0.000015" };
  const data = [{ id: "anthropic/claude-sonnet-9", supported_parameters: ["tools"], pricing }, { id: "other" }];
  computer.env.HTTP_PROXY = await serveJSON((path) => (path.endsWith("/auth/keys") ? { key } : { data }));
  computer.env.OPENROUTER_BASE_URL = "http://router.test/api/v1";
  await fresh.launch();
  await fresh.button(/^Sign in with OpenRouter/).click();
  await expect(fresh.page.getByText("Finish signing in")).toBeVisible();
  await expect.poll(() => computer.read("opened")).toContain("http://router.test/auth?");
  await fetch(`${new URL(computer.read("opened") ?? "").searchParams.get("callback_url")}?code=c`);
  await expect(fresh.page.getByRole("radio")).toHaveText([/sonnet-9.*\$3.00 to read and \$15.00/, /Price unknown/]);
});

test("an Ollama with no models downloads one", async ({ fresh, computer }) => {
  const models: object[] = [];
  computer.env.OLLAMA_BASE_URL = await serveJSON((path) => {
    if (path === "/api/pull") models.push({ name: "phi4:latest" });
    return { models, status: "success" };
  });
  await fresh.launch();
  await fresh.button(/^Use Ollama/).click();
  await fresh.page.getByLabel("Or another").fill("phi4");
  await fresh.button("Download").click();
  await fresh.button("Start chatting").click();
  await expect(fresh.button("Model: phi4:latest")).toBeVisible();
});

test("the other services are a search away", async ({ fresh, computer, model }) => {
  computer.env.GROQ_BASE_URL = `${model.origin}/keyed`;
  await fresh.launch();
  await fresh.button("More services…").click();
  await fresh.page.getByLabel("Search services").fill("GRO");
  await expect(fresh.button(/Needs a key/)).toHaveCount(1);
  await fresh.button(/^Groq/).click();
  await fresh.page.getByLabel("Your Groq key").fill(key);
  await fresh.button("Connect").click();
  await expect(fresh.page.getByText("Connected to Groq")).toBeVisible();
});
