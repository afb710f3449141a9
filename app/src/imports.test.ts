import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

const IMPORT = /^(?:import|export) (?:[^;"]* from )?"(\.[^"]+)"|\bimport\("(\.[^"]+)"\)/gm;

const sources = globSync("**/*.{ts,tsx}", { cwd: import.meta.dirname, exclude: ["**/*.test.ts", "testing"] });

/** What each file imports, at once, on demand or for a type. */
const imports = new Map(
  sources.map((file) => {
    const found = readFileSync(join(import.meta.dirname, file), "utf8").matchAll(IMPORT);
    return [file, [...found].map((match) => join(dirname(file), match[1] ?? match[2]))];
  }),
);

function findCycle(graph: Map<string, string[]>): string[] | undefined {
  const clear = new Set<string>();
  function visit(file: string, path: string[]): string[] | undefined {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (clear.has(file)) return undefined;
    for (const next of graph.get(file) ?? []) {
      const cycle = visit(next, [...path, file]);
      if (cycle) return cycle;
    }
    clear.add(file);
    return undefined;
  }
  return [...graph.keys()].map((file) => visit(file, [])).find(Boolean);
}

test("no file imports itself by way of others", () => {
  assert.equal(findCycle(imports)?.join(" -> "), undefined);
});

test("a screen that imported the shell's list would be found out", () => {
  const planted = new Map(imports).set("agents/AgentsScreen.tsx", ["shell/features.ts"]);
  assert.ok(findCycle(planted)?.includes("agents/feature.ts"));
});

test("only the shell knows the list of features", () => {
  for (const [file, imported] of imports) {
    const known = imported.filter((path) => path.endsWith("/feature.ts") && !path.startsWith("features/"));
    if (file !== "shell/features.ts") assert.deepEqual(known, [], file);
    if (imported.includes("shell/features.ts")) assert.match(file, /^(shell\/|main|service-worker)/);
  }
});
