// For the Go tests: reads sentences, one to a line, and prints for each the policy that saving it would send,
// what the owner would be told, and the read-back's examples. The arguments are the agent's abilities.
import { readFileSync } from "node:fs";
import { requiredBy, toWire } from "./abilities.ts";
import { startDraft, toRule } from "./draft.ts";
import { examplesOf } from "./examples.ts";
import { standingOf } from "./standing.ts";

for (const title of readFileSync(0, "utf8").trim().split("\n")) {
  const rule = toRule({ ...startDraft(), title });
  const policy = { rules: [toWire(rule)], requires: requiredBy([rule]) };
  console.log(
    JSON.stringify({ policy, standing: standingOf(rule, process.argv.slice(2)), ...examplesOf(rule) }),
  );
}
