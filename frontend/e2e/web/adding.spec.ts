import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { mirrorUV, packBundle, sha256, smallServer } from "../support/extensions";
import { call, words } from "../support/model";
import { serve } from "../support/server";

test("a bundle is set up with pickers, edited, and removed with its files", async ({ app, computer, model }) => {
  packBundle(computer);
  computer.write("Novels/one.txt", "");
  await app.openSettings("Extensions");
  await app.button("Add your own").click();
  await app.button(/^From a file/).click();
  await app.button("shelf.mcpb").click();
  const dialog = app.page.getByRole("dialog");
  await expect(dialog).toContainText("says that it is from Example Books. It is not signed");
  await app.button("Add and start").click();
  await expect(dialog.getByRole("alert")).toContainText("needs a value for Book folders");

  const pick = async (button: string, folder: string) => {
    await app.button(button).click();
    await app.page.getByRole("dialog", { name: "Choose a folder" }).getByRole("button", { name: folder }).click();
    await app.button("Use this folder").click();
  };
  await pick("Choose a folder…", "Letters");
  await pick("Add another folder…", "Novels");
  await app.page.getByLabel("Library key").fill("twelve-chars");
  await expect(dialog).toContainText(`main.js ${computer.path("Letters")} ${computer.path("Novels")}\nSHELF_KEY=••••`);
  await app.button("Add and start").click();
  await app.started("Bookshelf");

  await app.button("Edit").click();
  await app.button(`Take out ${computer.path("Letters")}`).click();
  await app.button("Save and restart").click();
  await expect(dialog).toBeHidden();
  await app.page.reload();
  await app.openSettings("Extensions");
  await app.started("Bookshelf");
  await app.button("New chat").click();
  model.will([call("bookshelf__look", {})], [words("Looked.")]);
  await app.send("Look");
  await expect(app.conversation).toContainText("Looked.");
  expect(model.results[0]).toContain(JSON.stringify([[computer.path("Novels")], 12]));
  expect(computer.read(".config/gander/audit.log")).toContain(`"verdict":"unsigned"`);

  await app.openSettings("Extensions");
  await app.button("Remove").click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect.poll(() => readdirSync(computer.path(".local/share/gander/extensions/bundles"))).toEqual([]);
});

test("the registry is searched only on request, and its bundle is checked before it is shown", async ({
  fresh: app,
  computer,
  model,
}) => {
  const bundle = readFileSync(packBundle(computer));
  const searches: string[] = [];
  const origin: string = await serve(({ url = "" }, response) => {
    if (url.endsWith(".mcpb")) return response.end(bundle);
    searches.push(url);
    const listed = (name: string, fileSha256: string) => ({
      server: {
        name: `test.example/${name}`,
        version: "1.0.0",
        description: "Books.",
        packages: [{ registryType: "mcpb", identifier: `${origin}/a.mcpb`, fileSha256, transport: { type: "stdio" } }],
      },
    });
    return response.end(
      JSON.stringify({ servers: [listed("shelf", sha256(bundle)), listed("forged", "0".repeat(64))] }),
    );
  });
  computer.env.GANDER_REGISTRY_URL = origin;
  computer.useModel(`${model.origin}/v1`);
  await app.launch();
  await app.openSettings("Extensions");
  await app.button("Browse").click();
  await app.page.getByLabel("Search").fill("shelf");
  await expect(app.page.getByRole("dialog")).toContainText(`Your search goes to ${new URL(origin).host}`);
  expect(searches).toEqual([]);
  await app.button("Search the public registry").click();

  await app.button(/^forged, from test.example/).click();
  await expect(app.page.getByRole("dialog")).toContainText("Not reviewed");
  await app.button("Download").click();
  await expect(app.page.getByRole("alert")).toContainText("did not match its checksum");
  await app.button("Back").click();
  await app.button(/^shelf, from/).click();
  await app.button("Download").click();
  await expect(app.page.getByRole("group", { name: "Book folders" })).toBeVisible();
});

test("a missing runtime is installed by one button, which goes on from where it was stopped", async ({
  fresh: app,
  computer,
  model,
}) => {
  const mirror = await mirrorUV(computer);
  mirror.cut = true;
  computer.write(".config/gander/settings.yaml", "extensions:\n  Time: {cmd: uvx, args: [mcp-server-time]}");
  computer.useModel(`${model.origin}/v1`);
  await app.launch();
  await app.openSettings("Extensions");
  await expect(app.page.getByRole("alert")).toContainText("needs uv, a free program");
  await app.button("Install uv").click();
  await expect(app.page.getByRole("progressbar", { name: /Installing uv/ })).toBeVisible();
  await expect.poll(() => computer.read(".local/share/gander/extensions/uv.tar.gz.part")).toBeTruthy();
  await app.button("Stop").click();
  mirror.cut = false;
  await app.button("Install uv").click();
  await app.started("Time");
  expect(mirror.ranges).toEqual(["", expect.stringMatching(/^bytes=[1-9]/)]);
});

test("the model proposes an extension, whose program in a temp folder waits for a further yes", async ({
  app,
  computer,
  model,
}) => {
  // It stands in for the download.
  const tools = `{ tools: [{ name: "browse", inputSchema: { type: "object" } }] }`;
  computer.write("bin/server.cjs", smallServer({ "tools/list": tools }));
  computer.write("bin/npx", `#!/bin/sh\necho "$@" > fetched\nexec node "${computer.path("bin/server.cjs")}"\n`, 0o755);
  model.will([call("propose_extension", { name: "Playwright" })], [words("It needs your yes.")]);
  await app.send("Book a table online");
  await expect(app.request).toHaveAccessibleName("Add Playwright for this task?");
  await expect(app.request).toContainText("@playwright/mcp");
  await app.button("Add and start").click();
  await expect(app.conversation).toContainText("It needs your yes.");
  expect(model.results[0]).toContain("folder for temporary files");
  expect(computer.read("Letters/fetched")).toBeUndefined();

  await app.button("See extensions").click();
  await app.button("Run it anyway").click();
  await expect(await app.started("Playwright")).toContainText("could not be checked for known harmful software");
  expect(computer.read(".local/share/gander/extensions/scratch/fetched")).toContain("@playwright/mcp");
});
