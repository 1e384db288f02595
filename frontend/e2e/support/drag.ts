import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Computer } from "./computer";
import { needPrograms } from "./skip";
import type { Window } from "./window";

function buildSource(computer: Computer): string {
  needPrograms("cc", "pkg-config");
  const program = computer.path("bin/drag-source");
  if (!existsSync(program)) {
    const compile = 'cc -o "$0" "$1" $(pkg-config --cflags --libs gtk+-3.0)';
    execFileSync("sh", ["-c", compile, program, join(import.meta.dirname, "drag-source.c")], { timeout: 60_000 });
  }
  return program;
}

/** Drags an address out of another program with the pointer, and drops it on an element. */
export async function drop(computer: Computer, window: Window, uri: string, selector = "main"): Promise<void> {
  const source = computer.run(buildSource(computer), uri);
  const from = window.find("^Drag source$");
  const [x, fromBottom] = await window.evaluate<[number, number]>(`(() => {
    const box = document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect();
    return [box.x + box.width / 2, innerHeight - box.y - box.height / 2].map(Math.round);
  })()`);
  const y = window.size.height - fromBottom;
  const moveTo = (id: string, left: number, top: number) =>
    window.xdotool("mousemove", "--window", id, `${left}`, `${top}`, "sleep", "0.15");

  // The drag begins only after some movement, and the page answers each move before it takes a drop.
  moveTo(from, 10, 10);
  window.xdotool("mousedown", "1");
  for (const step of [30, 60]) moveTo(from, step, step);
  for (const short of [6, 4, 2, 0]) moveTo(window.id, x - short, y);
  window.xdotool("mouseup", "1");
  await expect.poll(() => source.running).toBe(false);
}
