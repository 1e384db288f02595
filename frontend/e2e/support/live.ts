import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Computer } from "./computer";
import { freePort, repository } from "./programs";

const cache = process.env.GANDER_LIVE_CACHE ?? "";
export const weights = join(cache, "model.gguf");
export const llamaFolder = join(cache, "llama.cpp/bin");
const name = "smollm2-1.7b";

/** Serves the real model with llama.cpp, and returns the address. */
export async function startLlama(computer: Computer): Promise<string> {
  const port = await freePort();
  const server = computer.run(
    join(llamaFolder, "llama-server"),
    ...["--model", weights, "--alias", name, "--host", "127.0.0.1", "--port", `${port}`],
    ...["--ctx-size", "8192", "--parallel", "1", "--temp", "0", "--n-predict", "300"],
    ...["--jinja", "--chat-template-file", join(repository, "build/live/tools.jinja")],
  );
  await server.prints(/server is listening/);
  return `http://127.0.0.1:${port}/v1`;
}

/** Serves the real model with Ollama, and returns the address. Without `withTools`, it keeps the model's own template. */
export async function startOllama(computer: Computer, withTools = true): Promise<string> {
  const program = join(cache, "ollama/bin/ollama");
  const host = `127.0.0.1:${await freePort()}`;
  Object.assign(computer.env, { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: "1" });
  await computer.run(program, "serve").prints(/Listening on/);
  const template = `TEMPLATE """${readFileSync(join(repository, "build/live/tools.gotmpl"), "utf8")}"""`;
  const parameters = ["temperature 0", "num_predict 200", "stop <|im_end|>"].map((line) => `PARAMETER ${line}`);
  computer.write("Modelfile", [`FROM ${weights}`, ...parameters, withTools ? template : ""].join("\n"));
  const creation = computer.run(program, "create", name, "--file", computer.path("Modelfile"));
  await creation.exited;
  expect(creation.output).toContain("success");
  return `http://${host}/v1`;
}

export function useServer(computer: Computer, address: string, protocol: string, tools: "native" | "text"): void {
  const live = { base_url: address, protocol, models: { [name]: { tools, window: 8192 } } };
  const settings = { provider: "live", model: name, mode: "auto", providers: { live } };
  computer.write(".config/gander/settings.yaml", JSON.stringify(settings));
}
