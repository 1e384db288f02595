import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Computer } from "./computer";
import { onPath, repository } from "./programs";
import { serve } from "./server";
import { missing } from "./skip";

const modules = join(repository, "frontend/node_modules");
export const basicApp = join(modules, "@modelcontextprotocol/server-basic-vanillajs/dist/index.js");

export const sha256 = (data: Buffer) => createHash("sha256").update(data).digest("hex");

/** The source of a server with no dependencies. `answers` maps each method to the source of its result. */
export function smallServer(answers: Record<string, string>): string {
  const cases = Object.entries(answers).map(([method, result]) => `"${method}": (params) => (${result})`);
  return `
    const answers = {
      initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "small", version: "1" } }),
      ${cases.join(",\n")}
    };
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      const reply = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: "unknown" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
    });`;
}

/** Packs a bundle with the real mcpb. Its one tool tells what it was started with. */
export function packBundle(computer: Computer): string {
  const manifest = {
    manifest_version: "0.3",
    name: "shelf",
    display_name: "Bookshelf",
    version: "1.0.0",
    description: "Looks after the books in your folders.",
    author: { name: "Example Books" },
    server: {
      type: "node",
      entry_point: "main.js",
      mcp_config: {
        command: "node",
        args: [`\${__dirname}/main.js`, `\${user_config.folders}`],
        env: { SHELF_KEY: `\${user_config.key}` },
      },
    },
    user_config: {
      folders: {
        type: "directory",
        title: "Book folders",
        description: "Where your books are.",
        multiple: true,
        required: true,
      },
      key: { type: "string", title: "Library key", description: "From your library card.", sensitive: true },
    },
  };
  const told = "JSON.stringify([process.argv.slice(2), process.env.SHELF_KEY?.length])";
  const server = smallServer({
    "tools/list": `{ tools: [{ name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] }`,
    "tools/call": `{ content: [{ type: "text", text: ${told} }] }`,
  });
  computer.write(".source/manifest.json", JSON.stringify(manifest));
  computer.write(".source/main.js", server);
  const packed = computer.path("shelf.mcpb");
  execFileSync("node", [join(modules, "@anthropic-ai/mcpb/dist/cli/cli.js"), "pack", computer.path(".source"), packed]);
  return packed;
}

/** Serves the real uv as its makers do, with the packages that were fetched for it. `mirror.cut` breaks downloads off. */
export async function mirrorUV(computer: Computer) {
  const fetched = join(repository, "build/tools/python");
  if (!existsSync(join(fetched, "uv.toml"))) missing("the uv that make test fetches");
  if (onPath("uvx")) missing("a PATH without uv, so that Gander has to download it");
  // A confined extension cannot read the folder, so the packages come from an address.
  const wheels = readdirSync(join(fetched, "wheels"));
  const packages = await serve(({ url = "" }, response) => {
    const wheel = wheels.find((name) => url === `/${name}`);
    if (wheel) return response.end(readFileSync(join(fetched, "wheels", wheel)));
    response.setHeader("Content-Type", "text/html");
    return response.end(wheels.map((name) => `<a href="${name}">${name}</a>`).join("\n"));
  });
  computer.write(".config/uv/uv.toml", `no-index = true\npython-downloads = "never"\nfind-links = ["${packages}/"]\n`);
  // The Python that the catalogue names cannot be downloaded here, so this computer's own stands in for it.
  const withOwnPython = `for word; do shift; [ "$word" = 3.13 ] && word=python3; set -- "$@" "$word"; done`;
  computer.write(".mirror/uvx", `#!/bin/sh\n${withOwnPython}\nexec "$(dirname "$0")/uv" tool uvx "$@"\n`, 0o755);
  const pack = ["-c", 'tar -c -C "$0" uv -C "$1" uvx | gzip -1', join(fetched, "bin"), computer.path(".mirror")];
  const archive = execFileSync("sh", pack, { maxBuffer: 1e9 });
  const mirror = { cut: false, ranges: [] as string[] };
  computer.env.GANDER_UV_MIRROR = await serve(({ url = "", headers }, response) => {
    if (url.endsWith(".sha256")) return response.end(`${sha256(archive)}  ${url.slice(1, -".sha256".length)}\n`);
    const from = Number(/\d+/.exec(headers.range ?? "")?.[0] ?? 0);
    mirror.ranges.push(headers.range ?? "");
    response.writeHead(206, { "Content-Range": `bytes ${from}-${archive.length - 1}/${archive.length}` });
    return mirror.cut
      ? response.write(archive.subarray(from, archive.length / 2))
      : response.end(archive.subarray(from));
  });
  return mirror;
}
