import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { call, words } from "../support/model";

test("settings show the text that is kept for searching, and remove it", async ({ app, computer, model }) => {
  computer.write("Letters/lease.txt", "The medlar tree stays.");
  // A file that has only just changed is not kept, so the search comes in a second turn.
  model.will([words("Ready.")], [call("search_files", { query: "medlar" })], [words("It is in the lease.")]);
  await app.send("Hello");
  await expect(app.conversation).toContainText("Ready.");
  await app.send("Where is the medlar?");
  await expect(app.conversation).toContainText("It is in the lease.");

  await app.openSettings("Permissions");
  const row = app.page.getByText(/of text from your files is kept for searching/);
  await expect(row).toBeVisible();
  await app.button("Remove the text").click();
  await expect(row).toBeHidden();
  expect(computer.read("Letters/lease.txt")).toBe("The medlar tree stays.");
});
