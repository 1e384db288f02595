import { posix } from "node:path";
import { expect, test } from "vitest";

/** The folders under src, lowest first. Each may import only those before it. App.tsx and main.tsx are above all. */
const layers = ["bridge", "locales", "ui", "state", "features"];

const sources = import.meta.glob<string>("./**/*.{ts,tsx}", { eager: true, query: "?raw", import: "default" });

/** Both paths are relative to src. */
interface Import {
  from: string;
  to: string;
}

/** Lists a file's imports of other files under src. Dynamic imports and those of types count too. */
function importsOf(path: string, source: string): Import[] {
  const from = posix.normalize(path);
  return [...source.matchAll(/\b(?:from|import)\s*\(?"(\.[^"]*)"/g)]
    .map(([, specifier = ""]) => ({ from, to: posix.join(posix.dirname(from), specifier) }))
    .filter(({ to }) => !to.startsWith("../"));
}

const imports = Object.entries(sources).flatMap(([path, source]) => importsOf(path, source));

function layerOf(path: string): number {
  const [folder = ""] = path.split("/");
  return layers.includes(folder) ? layers.indexOf(folder) : layers.length;
}

function featureOf(path: string): string | undefined {
  return /^features\/([^/]+)/.exec(path)?.[1];
}

/** Returns imports that lead from a feature back to itself, or none if the features form no cycle. */
function findCycle(all: Import[]): Import[] {
  const edges = all.filter(({ from, to }) => featureOf(from) && featureOf(to) && featureOf(from) !== featureOf(to));
  const visited = new Set<Import>();

  function search(edge: Import, trail: Import[]): Import[] {
    const extended = [...trail, edge];
    const target = featureOf(edge.to);
    const start = extended.findIndex(({ from }) => featureOf(from) === target);
    if (start >= 0) return extended.slice(start);
    if (visited.has(edge)) return [];
    visited.add(edge);
    const onward = edges.filter(({ from }) => featureOf(from) === target);
    return firstCycle(onward, extended);
  }

  function firstCycle(candidates: Import[], trail: Import[]): Import[] {
    for (const edge of candidates) {
      const cycle = search(edge, trail);
      if (cycle.length > 0) return cycle;
    }
    return [];
  }

  return firstCycle(edges, []);
}

test("static and dynamic imports are both read", () => {
  expect(imports).toContainEqual({ from: "App.tsx", to: "features/sidebar/Sidebar" });
  expect(imports).toContainEqual({ from: "App.tsx", to: "features/settings/SettingsPage" });
});

test("every folder under src is one of the layers", () => {
  const paths = Object.keys(sources).map(posix.normalize);
  expect(paths.filter((path) => path.includes("/") && layerOf(path) === layers.length)).toEqual([]);
});

test("no layer imports one above it", () => {
  expect(imports.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("features import each other in no cycle", () => {
  expect(findCycle(imports), "Move what these features share into one of them, or into ui or state").toEqual([]);
});

test("a cycle through several features is found", () => {
  const cycle = [
    { from: "features/a/A.tsx", to: "features/b/B" },
    { from: "features/b/other.ts", to: "features/c/C" },
    { from: "features/c/C.tsx", to: "features/a/other" },
  ];
  expect(findCycle([{ from: "features/d/D.tsx", to: "features/a/A" }, ...cycle])).toEqual(cycle);
});
