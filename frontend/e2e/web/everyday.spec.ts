import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { expect } from "@playwright/test";
import { test as base } from "../support/browser";
import type { Computer } from "../support/computer";
import { call, words } from "../support/model";
import { serve } from "../support/server";
import { needPrograms } from "../support/skip";

/** Has LibreOffice convert some files of the folder Letters into it. */
function office(computer: Computer, format: string, ...names: string[]): void {
  const options = { cwd: computer.path("Letters"), env: computer.env, stdio: "ignore" } as const;
  execFileSync("soffice", ["--headless", "--convert-to", format, ...names], options);
}

// Any dialog that a test does not answer would stall it.
const test = base.extend({
  model: async ({ model }, use) => {
    await use(model);
    const calls = model.asked.at(-1)?.messages.flatMap(({ tool_calls = [] }) => tool_calls);
    expect(calls?.map((made) => made.function.name)).not.toContain("shell");
  },
});

test("total these 40 PDF invoices into a spreadsheet", async ({ app, computer, model }) => {
  needPrograms("soffice");
  const totals = Array.from({ length: 40 }, (_, n) => [`invoice-${n + 10}`, (n * 37.31 + 0.1).toFixed(2)] as const);
  for (const [name, total] of totals) {
    computer.write(`Letters/${name}.txt`, `Invoice ${name}\n\nFor work on the garden\n\nTotal due: ${total} EUR\n`);
  }
  office(computer, "pdf", ...totals.map(([name]) => `${name}.txt`));
  computer.write("Letters/torn.pdf", "%PDF-1.7 torn");
  model.will([call("read_file", { path: "*.pdf" })], () => {
    const read = [...(model.results[0] ?? "").matchAll(/Invoice (\S+).*?due: (\S+)/gs)].map((found) => found.slice(1));
    const rows = [["Invoice", "Total"], ...read, ["All"]];
    return [call("write_sheet", { path: "Totals.xlsx", rows, formulas: { B42: "SUM(B2:B41)" } })];
  }, [words("Done.")]);
  await app.send("Total these 40 PDF invoices into a spreadsheet");

  const card = app.page.getByRole("group", { name: "Totals.xlsx" });
  await expect(card).toContainText("invoice-10", { timeout: 60_000 });
  expect(model.results[0]).toMatch(/40 of 41 read.*torn\.pdf/s);
  office(computer, "csv", "Totals.xlsx");
  const sheet = computer.read("Letters/Totals.csv");
  expect(sheet).toContain(totals.map(([name, total]) => `${name},${Number(total)}`).join("\n"));
  expect(sheet).toContain("All,29105.8\n");
  await card.getByRole("button", { name: "Open" }).click();
  await expect.poll(() => computer.read("opened")).toContain("Totals.xlsx");
});

test("turn my notes into a Word letter", async ({ app, computer, model }) => {
  needPrograms("soffice");
  computer.write("Letters/notes.txt", "heating broken since März");
  model.will([call("read_file", { path: "notes.txt" })], () => {
    const markdown = `# Repairs\n\nDear Sir or Madam,\n\nPlease note: **${model.results[0]?.match(/heating.*/)}**.`;
    return [call("write_document", { path: "Letter.docx", content: markdown })];
  }, [words("Done.")]);
  await app.send("Turn my notes into a Word letter");
  await expect(app.page.getByRole("group", { name: "Letter.docx" })).toContainText("Dear Sir");
  office(computer, "txt:Text (encoded):UTF8", "Letter.docx");
  expect(computer.read("Letters/Letter.txt")).toContain("Please note: heating broken since März.");
  rmSync(computer.path("Letters/Letter.txt"));
  await app.changes.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => readdirSync(computer.path("Letters"))).toEqual(["notes.txt"]);
});

test("chart spending by month from this bank export", async ({ app, computer, model }) => {
  const rows = ["Account 1234;;", "", "Date;Shop;Amount", "15.01.2030;Café;0,10 €", "28.01.2030;Rent;1.200,20 €"];
  computer.write("Letters/bank.csv", `\ufeff${[...rows, "03.02.2030;Books;31,90 €"].join("\r\n")}`);
  const query = { group_by: ["Date"], period: "month", totals: [{ op: "sum", column: "Amount" }] };
  model.will([call("query_table", { path: "bank.csv", ...query, chart: "bar", title: "Spending" })], [words("Done.")]);
  await app.send("Chart spending by month from this bank export");
  const chart = app.page.getByRole("figure", { name: "Spending" });
  await app.button("Table").click();
  await expect(chart.getByRole("row")).toHaveText([/Date/, "2030-011200.30", "2030-0231.90"]);
  await app.button("Save as picture").click();
  await expect.poll(() => computer.has("Downloads/Spending.png")).toBe(true);
  expect(readFileSync(computer.path("Downloads/Spending.png")).length).toBeGreaterThan(5000);
});

test("compare these three web pages", async ({ app, model }) => {
  const site = await serve(({ url = "" }, response) => {
    response.setHeader("Content-Type", "text/html").end(`<title>Kettle ${url[1]}</title><p>It costs ${url[1]}0.</p>`);
  });
  model.will(
    [1, 2, 3].map((n) => call("fetch_page", { url: `${site}/${n}` })),
    [words("The first is cheapest.")],
  );
  await app.send("Compare these three web pages");
  await expect(app.request).toContainText("127.0.0.1");
  await app.button("Connect").click();
  const sources = app.page.getByRole("list", { name: "Sources" }).getByRole("link");
  await expect(sources).toHaveText(["Kettle 1", "Kettle 2", "Kettle 3"]);
  expect(model.results.join()).toMatch(/costs 10.*costs 20.*costs 30/s);
  await expect(sources.first()).toHaveAttribute("href", `${site}/1`);
});

test("what did we decide about the lease last month?", async ({ app, model }) => {
  model.will([words("Then we renew the lease for two years.")], [call("recall", { query: "lease" })], () => [
    words(`We said: ${model.results[0]?.match(/renew.*/)}`),
  ]);
  await app.send("The landlord has written");
  await expect(app.conversation).toContainText("two years");
  await app.button("New chat").click();
  await app.send("What did we decide about the lease last month?");
  await expect(app.conversation).toContainText("We said: renew the lease for two years.");
});
