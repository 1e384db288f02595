import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Computer } from "./computer";
import { serve } from "./server";

const scope = "openid profile email offline_access resource.invoke chatgpt.tokens.use.direct";
const refusedFields = ["max_output_tokens", "temperature", "top_p", "metadata", "truncation", "user"];
const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

interface PlanRequest {
  store?: boolean;
  stream?: boolean;
  tools?: { type: string; name: string }[];
  input: { type?: string; role?: string; namespace?: string }[];
}

/** OpenAI's sign-in, and its route for a plan, with one user. What it is reported to refuse ends up in `violations`. */
export class ChatGPT {
  origin = "";
  user: "agrees" | "declines" | "hasNoPlan" = "agrees";
  usedUp = false;
  /** The lifetime of new access tokens, in seconds. */
  lifetime = 3600;
  renewals = 0;
  /** The tokens that work, if any do. */
  tokens?: { access_token: string; refresh_token: string };
  readonly violations: string[] = [];
  private readonly client = `oaiapp_${randomUUID()}`;
  private asked = new URLSearchParams();

  static async start(computer: Computer): Promise<ChatGPT> {
    const service = new ChatGPT();
    service.origin = await serve((request, response) => void service.answer(request, response));
    computer.env.CHATGPT_ISSUER_URL = service.origin;
    computer.env.CHATGPT_BASE_URL = `${service.origin}/v1`;
    computer.env.CHATGPT_USAGE_URL = `${service.origin}/usage`;
    return service;
  }

  private check(rule: string, holds: unknown): void {
    if (!holds) this.violations.push(rule);
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url ?? "", this.origin);
    const body = await text(request);
    const json = (value: object, status = 200) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value));
    if (pathname.startsWith("/v1/") && request.headers.authorization !== `Bearer ${this.tokens?.access_token}`) {
      return json({ detail: "Unauthorized" }, 401);
    }
    switch (pathname) {
      case "/.well-known/openid-configuration":
        return json({
          issuer: this.origin,
          jwks_uri: `${this.origin}/keys`,
          authorization_endpoint: `${this.origin}/authorize`,
          token_endpoint: `${this.origin}/token`,
          revocation_endpoint: `${this.origin}/revoke`,
        });
      case "/keys":
        return json({ keys: [keys.publicKey.export({ format: "jwk" })] });
      case "/authorize":
        return response.writeHead(302, { Location: this.authorize(searchParams) }).end();
      case "/token": {
        const issued = this.issue(new URLSearchParams(body));
        return issued ? json(issued) : json({ error: "invalid_grant" }, 400);
      }
      case "/revoke":
        if (new URLSearchParams(body).get("token") === this.tokens?.refresh_token) this.tokens = undefined;
        return response.end();
      case "/v1/models":
        return json({ models: ["gpt-6.1-sol", "gpt-6.1-terra"].map((slug) => ({ slug, visibility: "list" })) });
      case "/v1/responses":
        if (this.usedUp) return json({ error: { code: "subscription_sharing_usage_limit_exceeded" } }, 429);
        for (const event of this.respond(JSON.parse(body))) response.write(`data: ${JSON.stringify(event)}\n\n`);
        return response.end();
      default:
        return response.end();
    }
  }

  private authorize(query: URLSearchParams): string {
    this.asked = query;
    const isNew = query.get("client_id") === "dynamic_agent_client";
    this.check(
      "its own name",
      isNew ? query.get("agent_name_hint") === "Gander" : query.get("client_id") === this.client,
    );
    this.check("a host id", query.get("ext_agent_host_id")?.startsWith("urn:uuid:"));
    this.check("the scopes", query.get("scope") === scope);
    this.check("the callback", /^http:\/\/127\.0\.0\.1:\d+\/auth\/callback$/.test(query.get("redirect_uri") ?? ""));
    const answer = this.user === "declines" ? "error=access_denied" : `code=c&client_id=${this.client}`;
    return `${query.get("redirect_uri")}?state=${query.get("state")}&${answer}`;
  }

  private issue(form: URLSearchParams): object | undefined {
    this.check("the issued client", form.get("client_id") === this.client);
    this.check("the resource", form.get("resource") === `${this.origin}/v1`);
    if (form.get("grant_type") === "refresh_token") {
      if (!this.tokens) return undefined;
      this.check("the latest refresh token", form.get("refresh_token") === this.tokens.refresh_token);
      this.renewals++;
    } else {
      const challenge = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      this.check("the verifier", challenge === this.asked.get("code_challenge"));
      if (this.user === "hasNoPlan") return undefined;
    }
    this.tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
    return { ...this.tokens, token_type: "Bearer", expires_in: this.lifetime, scope, id_token: this.idToken() };
  }

  private idToken(): string {
    const exp = Math.floor(Date.now() / 1000) + 3600;
    const nonce = this.asked.get("nonce");
    const claims = { iss: this.origin, aud: this.client, sub: "user", email: "user@example.com", exp, nonce };
    const signed = `${encode({ alg: "RS256" })}.${encode(claims)}`;
    return `${signed}.${sign("sha256", Buffer.from(signed), keys.privateKey).toString("base64url")}`;
  }

  /** Lists the folder if it has tools and has not yet done so, and otherwise says a few words. */
  private respond(request: PlanRequest): object[] {
    const { tools = [], input } = request;
    this.check("streamed, and not stored", request.stream === true && request.store === false);
    for (const field of refusedFields) this.check(`no ${field}`, !(field in request));
    for (const tool of tools) this.check("tools in a namespace", tool.type === "namespace");
    for (const item of input) {
      this.check("no system message", item.role !== "system");
      this.check("calls with their namespace", item.type !== "function_call" || item.namespace);
    }
    const namespace = tools[0]?.name;
    const item = { type: "function_call", call_id: "call_1", namespace, name: "list_files", arguments: `{"path":"."}` };
    return [
      namespace && !input.some(({ type }) => type === "function_call_output")
        ? { type: "response.output_item.done", item }
        : { type: "response.output_text.delta", delta: namespace ? "From your plan." : "A look" },
      { type: "response.completed", response: { output: [], usage: { input_tokens: 9000, output_tokens: 10 } } },
    ];
  }
}
