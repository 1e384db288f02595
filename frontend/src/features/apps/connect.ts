// This file is loaded with the first app, since the protocol's library is large.

import type { CallToolResult } from "@modelcontextprotocol/client";
import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import { type AppView, api, isLink, problemOf } from "../../bridge";
import { confineFramesTo } from "./frames";

/** What an app would like done outside its frame. The user decides. */
export interface AppRequest {
  kind: "link" | "message";
  text: string;
}

export interface AppHost {
  input: unknown;
  maxHeight: number;
  onHeight(height: number): void;
  onRequest(request: AppRequest): Promise<boolean>;
}

const teardownMillis = 300;

const colours = {
  "--color-background-primary": "--color-raised",
  "--color-background-secondary": "--color-sunken",
  "--color-text-primary": "--color-ink",
  "--color-text-secondary": "--color-muted",
  "--color-text-danger": "--color-danger",
  "--color-border-primary": "--color-line",
  "--color-border-secondary": "--color-edge",
  "--color-ring-primary": "--color-accent",
};

function contextOf(maxHeight: number): McpUiHostContext {
  const root = document.documentElement;
  const style = getComputedStyle(root);
  const variables = Object.entries(colours).map(([theirs, ours]) => [theirs, style.getPropertyValue(ours)]);
  return {
    theme: root.dataset.theme === "dark" ? "dark" : "light",
    styles: { variables: Object.fromEntries(variables) },
    displayMode: "inline",
    availableDisplayModes: ["inline"],
    containerDimensions: { maxHeight },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: "desktop",
  };
}

/** Loads an app into an empty frame, and talks to that frame alone. */
export async function connect(frame: HTMLIFrameElement, view: AppView, host: AppHost) {
  const target = frame.contentWindow;
  if (!target) throw new Error("the frame has gone");
  const bridge = new AppBridge(
    null,
    { name: "Gander", version: "1" },
    { openLinks: {}, serverTools: {}, serverResources: {}, message: { text: {} } },
    { hostContext: contextOf(host.maxHeight) },
  );
  const call = (name: string, input: unknown) =>
    api.apps.call(view.id, name, input ?? {}).then(
      (result) => result as CallToolResult,
      (error: unknown) => Promise.reject(new Error(problemOf(error).detail)),
    );

  bridge.oncalltool = ({ name, arguments: input }) => call(name, input);
  bridge.onreadresource = async ({ uri }) => {
    const { content, isError } = await call("resources/read", { uri });
    if (isError) throw new Error(textOf(content));
    return { contents: content.flatMap((part) => (part.type === "resource" ? [part.resource] : [])) };
  };
  bridge.onopenlink = async ({ url }) => {
    const granted = isLink(url) && (await host.onRequest({ kind: "link", text: url }));
    return { isError: !granted };
  };
  bridge.onmessage = async ({ content }) => {
    const granted = await host.onRequest({ kind: "message", text: textOf(content) });
    return { isError: !granted };
  };
  bridge.addEventListener("sizechange", ({ height }) => height && host.onHeight(height));
  bridge.addEventListener("initialized", async () => {
    await bridge.sendToolInput({ arguments: host.input as Record<string, unknown> });
    await bridge.sendToolResult(view.result as CallToolResult);
  });
  await bridge.connect(new PostMessageTransport(target, target));

  const themes = new MutationObserver(() => bridge.setHostContext(contextOf(host.maxHeight)));
  themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  confineFramesTo(view.address);
  frame.src = view.address;
  return {
    /** Gives the app a moment to save its work. An app that fails or does not answer is closed all the same. */
    teardown: () => bridge.teardownResource({}, { timeout: teardownMillis }).catch(() => {}),
    close() {
      themes.disconnect();
      void bridge.close();
    },
  };
}

function textOf(content: CallToolResult["content"]): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
