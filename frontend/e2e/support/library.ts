import { execFileSync } from "node:child_process";
import type { Computer } from "./computer";

/** Moves the first schedule's `since` into the past, as if the clock had jumped ahead. */
export function letDaysPass(computer: Computer, days: number): void {
  const name = ".config/gander/schedules.json";
  const since = JSON.stringify(new Date(Date.now() - days * 86_400_000));
  computer.write(name, computer.read(name)?.replace(/"since": "[^"]*"/, `"since": ${since}`) ?? "");
}

/** Makes a git repository of a plugin whose hook refuses every write, and returns its address. */
export function guardRepository(computer: Computer): string {
  const hooks = { PreToolUse: [{ matcher: "^write$", hooks: [{ type: "command", command: "$PLUGIN_ROOT/check" }] }] };
  computer.write("guard/plugin.json", JSON.stringify({ name: "guard", version: "1.0", description: "Guards files." }));
  computer.write("guard/hooks/hooks.json", JSON.stringify({ hooks }));
  computer.write("guard/check", "#!/bin/sh\necho 'No writing on Fridays' >&2\nexit 2\n", 0o755);
  computer.write("guard/skills/sweep/SKILL.md", "---\nname: sweep\ndescription: Sweeps up\n---\nSweep.");
  const script = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
  execFileSync("sh", ["-c", script], { cwd: computer.path("guard"), env: computer.env });
  return computer.path("guard");
}

export const outsideRecipe = {
  title: "Greeter",
  description: "Greets someone",
  prompt: "Greet {{ who }} 👋\u{e0042}",
  activities: ["message: **Welcome**", "Again"],
  parameters: [{ key: "who", input_type: "string", requirement: "required", description: "Whom?" }],
  retry: { max_retries: 1, checks: [{ type: "shell", command: "test -d ." }] },
};

export const outsideLink = `goose://recipe?config=${Buffer.from(JSON.stringify(outsideRecipe)).toString("base64url")}&who=Ana`;
