import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { call, words } from "../support/model";
import { needPrograms } from "../support/skip";

const password = "sésame 1984";

test("a locked PDF's password is asked of the user once, and kept from the model", async ({ app, computer, model }) => {
  needPrograms("soffice");
  computer.write("Letters/May.txt", "Balance 900");
  computer.write("Letters/June.txt", "Balance 750");
  const lock = {
    EncryptFile: { type: "boolean", value: "true" },
    DocumentOpenPassword: { type: "string", value: password },
  };
  const format = `pdf:writer_pdf_Export:${JSON.stringify(lock)}`;
  const options = { cwd: computer.path("Letters"), env: computer.env, stdio: "ignore" } as const;
  execFileSync("soffice", ["--headless", "--convert-to", format, "May.txt", "June.txt"], options);
  const read = (path: string) => [call("read_file", { path })];
  model.will(read("May.pdf"), read("May.pdf"), read("June.pdf"), [words("Both are read.")]);
  await app.send("Compare my statements");

  await expect(app.request).toContainText("Enter the password for May.pdf", { timeout: 60_000 });
  await app.answers(() => app.button("No").click());

  const field = app.request.getByLabel("Password", { exact: true });
  await expect(field).toHaveAttribute("type", "password");
  await expect(field).toBeFocused();
  await field.fill("wrong guess");
  await app.answers(() => app.button("Unlock").click());

  await expect(app.request).toContainText("That password did not open it.");
  await expect(field).toHaveValue("");
  await app.page.keyboard.type(password);
  await expect(app.button("Unlock")).toBeEnabled();
  await field.press("Enter");
  await app.finishes("Both are read.");

  expect(model.results[0]).toContain("the user declined");
  expect(model.results[1]).toContain("Balance 900");
  expect(model.results[2]).toContain("Balance 750");
  expect(JSON.stringify(model.asked)).not.toMatch(/sésame|wrong guess/);
  await expect(app.page.locator("body")).not.toContainText(password);
});
