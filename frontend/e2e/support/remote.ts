import { request as forward } from "node:http";
import { join } from "node:path";
import type { Computer } from "./computer";
import { repository } from "./programs";
import { serve } from "./server";

export const everything = join(
  repository,
  "frontend/node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);

/** The real server-everything over HTTP, behind a sign-in that anyone passes. */
export async function serveBehindSignIn(computer: Computer) {
  // Given a port, the server would listen on every interface.
  const socketPath = computer.path("run/everything");
  computer.env.PORT = socketPath;
  await computer.run("node", everything, "streamableHttp").prints(/listening/);

  let token = crypto.randomUUID();
  const origin = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    const send = (status: number, body = {}) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/register") return send(201, { client_id: "gander" });
    if (pathname === "/token") return send(200, { access_token: token, token_type: "Bearer" });
    if (pathname === "/authorize") {
      const location = `${searchParams.get("redirect_uri")}?code=yes&state=${searchParams.get("state")}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname !== "/mcp") return send(404);
    if (request.headers.authorization !== `Bearer ${token}`) return send(401);
    const inner = forward({ socketPath, path: pathname, method: request.method, headers: request.headers }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.on("error", () => response.destroy()).pipe(response);
    });
    return request.pipe(inner.on("error", () => response.destroy()));
  });
  return {
    host: new URL(origin).host,
    signOut() {
      token = crypto.randomUUID();
    },
  };
}
