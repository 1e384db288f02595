import { once } from "node:events";
import { readdirSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { type Event, finalizeEvent, generateSecretKey, getPublicKey, nip19, nip44, verifyEvent } from "nostr-tools";
import { WebSocketServer } from "ws";
import { type App, test } from "../support/browser";
import { call, words } from "../support/model";
import { serve } from "../support/server";

/** A relay that checks each signature with a second implementation. */
async function startRelay() {
  const events: Event[] = [];
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) =>
    socket.on("message", (data) => {
      const [kind, first, filter] = JSON.parse(String(data));
      const answer = (...parts: unknown[]) => socket.send(JSON.stringify(parts));
      answer("NOTICE", "Welcome");
      if (kind === "EVENT") return answer("OK", first.id, verifyEvent(first) && events.push(first) > 0, "");
      for (const event of events) if (filter.ids.includes(event.id)) answer("EVENT", first, event);
      answer("EOSE", first);
    }),
  );
  await once(server, "listening");
  return { events, address: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

const keyOf = (secret: Uint8Array) => nip44.getConversationKey(secret, getPublicKey(secret));

async function open(app: App, link: string): Promise<void> {
  await app.openSettings("Advanced");
  await app.button("Paste a link…").click();
  await app.page.getByLabel("Link").fill(link);
  await app.button("Look at it").click();
  await expect(app.page.getByRole("dialog")).toContainText("ws://127.0.0.1");
  await app.button("Open").click();
}

test("a chat goes round through a relay, and only as it was shown", async ({ app, page, computer, model }) => {
  const relay = await startRelay();
  computer.write("Letters/diary.txt", "Dear diary");
  model.will([call("read_file", { path: "diary.txt" })], [words("Leeks, 葱.")], [words("x".repeat(70_000))]);
  await app.send("Soup with sk-0123456789abcdefghij");
  await expect(app.conversation).toContainText("Leeks");
  await app.openSettings("Advanced");
  await app.button("Choose relays…").click();
  await page.getByRole("dialog").getByRole("textbox").fill(`ws://127.0.0.1:1\n${relay.address}`);
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  async function share() {
    await app.chats.last().hover();
    await app
      .button(/^Options for Soup/)
      .last()
      .click();
    await page.getByRole("menuitem", { name: "Share by link…" }).click();
  }
  await share();
  await expect(page.getByRole("dialog")).toContainText(/cannot be taken back.*You: Soup with \[hidden\].*Leeks/s);
  await app.button("The whole file").click();
  const shown = await page.getByRole("dialog").locator("pre").last().innerText();
  expect(relay.events).toEqual([]);
  await app.button("Share").click();
  const link = await page.getByText(/^gander:\/\/sessions/).innerText();
  const secret = Buffer.from(new URL(link).searchParams.get("key") ?? "", "hex");
  expect(nip44.decrypt(relay.events[0]?.content ?? "", keyOf(secret))).toBe(shown);
  expect(shown).not.toMatch(/diary|Letters|sk-0/);
  await page.keyboard.press("Escape");

  await app.chats.last().click();
  await app.send("More");
  await expect(app.button("Retry")).toBeVisible();
  await share();
  await expect(page.getByRole("dialog")).toContainText("too long");
  await page.keyboard.press("Escape");

  await open(app, link);
  await expect(app.conversation).toContainText(/Soup with \[hidden\].*Leeks, 葱\./);
  await expect(app.chats).toHaveCount(2);
  relay.close();
});

test("a link of goose's opens, and one that the relay lacks says so", async ({ app, page }) => {
  const [relay, secret] = [await startRelay(), generateSecretKey()];
  const conversation = [{ role: "user", created: 1, content: [{ type: "text", text: "Hello from a goose" }] }];
  const whole = { id: "1", working_dir: "/", name: "Honk", extension_data: {}, message_count: 1, conversation };
  const content = nip44.encrypt(JSON.stringify(whole), keyOf(secret));
  const event = finalizeEvent({ kind: 30278, created_at: 1, tags: [["d", "a"]], content }, generateSecretKey());
  const nevent = nip19.neventEncode({ id: event.id, author: event.pubkey, kind: 30278, relays: [relay.address] });
  await open(app, `goose://sessions/nostr?nevent=${nevent}&key=${Buffer.from(secret).toString("hex")}`);
  await expect(page.getByRole("alert")).toContainText("No relay has");
  relay.events.push(event);
  await app.button("Open").click();
  await expect(app.conversation).toContainText("Hello from a goose");
  relay.close();
});

test("tracing is set up in the window, and a problem report is saved", async ({ app, page, computer, model }) => {
  const posted: string[] = [];
  const collector = await serve(({ url, headers }, response) =>
    response.end(void posted.push(`${url} ${headers.team}`)),
  );
  await app.openSettings("Advanced");
  await app.button("Set up…").click();
  await page.getByLabel("OpenTelemetry").fill(collector);
  await page.getByLabel("headers").fill("Team=bakers");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  model.will([words("Hello.")]);
  await app.button("New chat").click();
  await app.send("Hi");
  await expect.poll(() => posted).toContain("/v1/traces bakers");
  expect(computer.read(".config/gander/settings.yaml")).not.toContain("bakers");
  expect(computer.read(".local/share/gander/logs/gander.log")).toContain('"msg":"a task has ended"');

  await app.openSettings("Advanced");
  await app.button("Save a problem report").click();
  await expect(page.getByText("in your Downloads")).toBeVisible();
  expect(readdirSync(computer.path("Downloads"))).toEqual([expect.stringMatching(/^Gander report .*zip$/)]);
});
