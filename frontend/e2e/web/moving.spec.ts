import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { words } from "../support/model";
import { repository } from "../support/programs";

const fixture = (name: string) => readFileSync(join(repository, "backend/history/transcript/testdata", name), "utf8");

test("the first run brings goose over after a preview, and the settings bring other agents' chats", async ({
  fresh,
  computer,
  model,
}) => {
  const { page } = fresh;
  const dialog = page.getByRole("dialog");
  computer.write(
    ".config/goose/config.yaml",
    `GOOSE_PROVIDER: custom_lab\nGOOSE_MODEL: qwen3:8b\nGOOSE_MODE: auto
extensions: {notes: {enabled: true, type: stdio, name: Notes, cmd: notes-server, env_keys: [NOTES_TOKEN]}}`,
  );
  computer.write(
    ".config/goose/custom_providers/custom_lab.json",
    JSON.stringify({ name: "custom_lab", engine: "openai", base_url: model.origin }),
  );
  computer.write(".config/goose/secrets.yaml", "NOTES_TOKEN: very-secret");
  computer.write(".config/goose/recipes/trip.yaml", "title: Trip\ndescription: d\nprompt: Pack");
  computer.write(".config/goose/memory/food.txt", "No peanuts\n\n");
  computer.write(".claude/projects/letters/a1.jsonl", fixture("claude.jsonl"));
  computer.write("shared.json", fixture("goose.json"));
  await fresh.launch();
  await expect(fresh.button(/^Bring over from goose/)).toBeVisible();

  await fresh.button(/^Bring over from goose/).click();
  await fresh.button(/^Extensions: 1 Switched off/).click();
  await expect(dialog).toContainText("Notes: notes-server");
  expect(computer.has(".config/gander/settings.yaml")).toBe(false);
  await fresh.button("Bring over").click();
  await fresh.button("Skipped: 2").click();
  await expect(dialog).toContainText("Keys are copied only if you say so.");
  await fresh.button("Done").click();
  await expect(fresh.composer).toBeVisible();

  await fresh.openSettings("General");
  await fresh.button("Bring over from goose").click();
  await expect(dialog).toContainText("Already here: 4");
  await page.getByRole("switch", { name: "Copy my keys too" }).click();
  await fresh.button("Bring over").click();
  await expect(dialog).toContainText("Keys: 1");
  await fresh.button("Done").click();

  await fresh.button("Bring over chats from Claude Code, Codex and Pi").click();
  await fresh.button("Bring over").click();
  await expect(dialog).toContainText("could not understand, and left out: 1.");
  await fresh.button("Done").click();
  await expect(fresh.chats).toHaveText([/Counting letters/]);

  await fresh.button("Import…").click();
  await dialog.getByRole("button", { name: "shared.json" }).click();
  await expect(fresh.conversation).toContainText("Count the café’s letters");
  model.will([words("Still two.")]);
  await fresh.send("And now?");
  await expect(fresh.conversation).toContainText("Still two.");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("tool calls");
  await page.getByRole("option", { name: "Export tool calls as JSON Lines" }).click();
  await expect.poll(() => computer.read("Downloads/Counting.jsonl")).toContain(`"tool":"developer__shell"`);
});
