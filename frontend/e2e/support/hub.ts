import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { serve } from "./server";

/**
 * Starts a stand-in for Hugging Face on loopback, with one file under every model's name.
 * A download from the start pauses halfway until `held` resolves.
 */
export async function startHub(file: string, held?: Promise<unknown>) {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  const { size } = statSync(file);
  const oid = hash.digest("hex");
  const ranges: number[] = [];
  const origin = await serve(async (request, response) => {
    const listed = /^\/api\/models\/\w+\/(.+)-GGUF\/tree\/main$/.exec(request.url ?? "");
    if (listed) return response.end(JSON.stringify([{ path: `${listed[1]}-Q4_K_M.gguf`, size, lfs: { oid } }]));
    let start = Number(/\d+/.exec(request.headers.range ?? "0"));
    ranges.push(start);
    response.writeHead(start ? 206 : 200, {
      "Content-Length": size - start,
      "Content-Range": `bytes ${start}-${size - 1}/${size}`,
      ETag: `"${oid}"`,
    });
    if (held && start === 0) {
      start = size / 2;
      createReadStream(file, { end: start - 1 }).pipe(response, { end: false });
      await held;
    }
    createReadStream(file, { start }).pipe(response);
  });
  return { origin, ranges };
}
