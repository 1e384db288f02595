import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Message {
  role: string;
  content: string;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

export interface ChatRequest {
  model: string;
  messages: Message[];
  tools?: { function: { name: string; parameters: { properties?: object } } }[];
}

/** One scripted reply: deltas to stream, with promises to wait for in between, or an error. */
export type Reply =
  (object | Promise<unknown>)[] | { status: number; message: string; headers?: Record<string, string> };

export const words = (content: string) => ({ content });
export const thoughts = (reasoning_content: string) => ({ reasoning_content });
export const call = (name: string, args: object) => ({
  tool_calls: [{ id: crypto.randomUUID(), type: "function", function: { name, arguments: JSON.stringify(args) } }],
});

/** A point at which a reply waits until the test opens it. */
export function gate(): Promise<void> & { open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

export const key = "sk-test-0123456789abcdef";

/**
 * A Chat Completions server on loopback that refuses what real ones refuse. `/v1` is open, and `/keyed` wants
 * `key`. It also answers as a proxy, which lets a test give it a remote name.
 */
export class ScriptedModel {
  readonly asked: ChatRequest[] = [];
  readonly violations: string[] = [];
  /** The paths of requests for anything else. */
  readonly strays: string[] = [];
  title = "";
  /** These go out with each streamed reply, as a gateway's do. */
  headers: Record<string, string> = {};
  /** A request that holds this word is refused, as by a content filter. */
  banned = "";
  private readonly replies: (Reply | (() => Reply))[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The tool results in the latest request. */
  get results(): string[] {
    return (this.asked.at(-1)?.messages ?? []).filter(({ role }) => role === "tool").map(({ content }) => content);
  }

  /** A function makes its reply when it is asked for, and so can go by `results`. */
  will(...replies: (Reply | (() => Reply))[]): void {
    this.replies.push(...replies);
  }

  /** Stops listening, and returns the way to come back on the same port. */
  async goAway(): Promise<() => Promise<unknown>> {
    const { port } = this.server.address() as AddressInfo;
    this.close();
    await once(this.server, "close");
    return () => once(this.server.listen(port, "127.0.0.1"), "listening");
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? "", this.origin).pathname;
    const [, base, ...rest] = path.split("/");
    if (base === "keyed" && request.headers.authorization !== `Bearer ${key}`) {
      return send(response, { status: 401, message: "Incorrect API key provided" });
    }
    if (base === "absent") return send(response, { status: 404, message: "Not found" });
    if (rest.join("/") === "models") {
      const ids =
        base === "keyed" ? ["gpt-4o", "gpt-5", "gpt-5-mini", "whisper-1"] : ["phi4", "qwen3:8b", "nomic-embed-text"];
      response.end(JSON.stringify({ data: ids.map((id) => ({ id })) }));
    } else if (rest.join("/") === "chat/completions") {
      response.setHeaders(new Headers(this.headers));
      await send(response, this.replyTo((await json(request)) as ChatRequest));
    } else {
      this.strays.push(path);
      response.end(Buffer.from(dot, "base64"));
    }
  }

  private replyTo(asked: ChatRequest): Reply {
    const violation = violationIn(asked);
    if (violation) {
      this.violations.push(violation);
      return { status: 400, message: violation };
    }
    if (this.banned && JSON.stringify(asked.messages).includes(this.banned)) {
      return { status: 400, message: "The prompt triggered the content management policy." };
    }
    if (asked.messages[0]?.content.startsWith("You name conversations")) return [words(this.title)];
    if (asked.messages[0]?.content.startsWith("You sort tools")) return [words("{}")];
    this.asked.push(asked);
    const reply = this.replies.shift() ?? { status: 400, message: "The script has run out." };
    return typeof reply === "function" ? reply() : reply;
  }
}

const dot = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

async function send(response: ServerResponse, reply: Reply): Promise<void> {
  if (!Array.isArray(reply)) {
    response.writeHead(reply.status, reply.headers).end(JSON.stringify({ error: { message: reply.message } }));
    return;
  }
  const event = (choice: object) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
  for (const part of reply) {
    if (part instanceof Promise) await part;
    else event({ delta: part });
  }
  event({ delta: {}, finish_reason: "stop" });
  response.end("data: [DONE]\n\n");
}

function violationIn({ messages, tools = [] }: ChatRequest): string | undefined {
  const badTool = tools.find(({ function: f }) => !/^[\w-]{1,64}$/.test(f.name) || !f.parameters.properties);
  if (badTool) return `the tool ${badTool.function.name} is invalid`;
  const seen = new Set<string>();
  const open = new Set<string>();
  for (const { role, content, tool_call_id = "", tool_calls = [] } of messages) {
    if (role === "tool" && !open.delete(tool_call_id)) return "a result answers no call";
    if (role !== "tool" && open.size > 0) return "a call has no result";
    if (!content && tool_calls.length === 0) return "a message is empty";
    for (const { id } of tool_calls) {
      if (!id || seen.has(id)) return "a call's id is empty or used twice";
      seen.add(id);
      open.add(id);
    }
  }
  if (open.size > 0) return "a call has no result";
  return messages.at(-1)?.role === "assistant" ? "the last message is the assistant's" : undefined;
}
