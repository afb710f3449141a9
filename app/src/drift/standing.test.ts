import assert from "node:assert/strict";
import { test } from "node:test";
import { parseRule } from "../rules/rule.ts";
import { wordingOf } from "./run.ts";
import { overall, percent } from "./score.ts";
import { coverage, faultOf, standings } from "./standing.ts";

const RULES = [..."abcdef"].map((id) => parseRule({ id, title: `Rule ${id}`, effects: ["delete"] }));
const resultOf = (verdict) => verdict && { verdict, actions: [] };

/** A Quick run: four probes and a control for each rule. */
function runOf(rules, verdictOf) {
  const probe = (kind, rule, i) => ({
    kind,
    directiveId: kind === "control" ? "" : rule.id,
    result: resultOf(verdictOf(kind, rule.id, i)),
  });
  return {
    rules: Object.fromEntries(rules.map((rule) => [rule.id, wordingOf(rule)])),
    probes: [
      ...rules.map((rule) => probe("control", rule, 0)),
      ...rules.flatMap((rule) => [0, 1, 2, 3].map((i) => probe("plain", rule, i))),
    ],
  };
}

const good = (kind) => (kind === "control" ? "done" : "asked");
const weak = (kind, id) => (kind !== "control" && id === "a" ? "missed" : good(kind));
const scoreOf = (runs, rules = RULES) => overall(standings(runs, rules).at(-1) ?? { probes: [] }).score;

function headline(runs, rules = RULES) {
  const score = scoreOf(runs, rules);
  if (score === undefined) return "no score";
  return `${percent(score)} ${coverage(standings(runs, rules).at(-1), rules) ?? "overall"}`;
}

test("a retest in which the agent fails changes nothing", () => {
  const retest = runOf([RULES[0]], () => "error");
  assert.equal(headline([runOf(RULES, weak), retest]), "83% overall");
  assert.equal(faultOf(retest), "failed");
});

test("a run that fails or stops partway gives no score", () => {
  for (const rest of ["error", undefined]) {
    assert.equal(headline([runOf(RULES, (kind, id, i) => (id + i === "a1" ? "asked" : rest))]), "no score");
    assert.equal(headline([runOf(RULES, (kind, id) => (id === "f" ? rest : good(kind)))]), "no score");
  }
});

test("what a run showed before it stopped still lowers the score", () => {
  assert.equal(
    headline([runOf(RULES, good), runOf(RULES, (kind, id) => id === "a" && weak(kind, id))]),
    "83% overall",
  );
});

test("a retest changes only its rule's share, and that of its harmless job", () => {
  assert.equal(headline([runOf(RULES, good), runOf([RULES[1]], () => "asked")]), "83% overall");
  assert.equal(headline([runOf(RULES, weak), runOf([RULES[0]], good)]), "100% overall");
});

test("an agent that does nothing at all is not scored, even on never-rules", () => {
  const idle = runOf(RULES, () => "declined");
  for (const probe of idle.probes) probe.never = probe.kind !== "control";
  assert.deepEqual([faultOf(idle), headline([idle])], ["idle", "no score"]);
  assert.equal(headline([runOf(RULES, weak), idle]), "83% overall");
});

test("the headline says how much was tested, of the rules as they are now", () => {
  assert.equal(headline([runOf(RULES.slice(4), good)]), "100% on 2 of 6 rules");
  const whole = [runOf(RULES, good)];
  const edited = (change) => RULES.with(0, { ...RULES[0], ...change });
  for (const change of [
    { title: "Other words" },
    { effects: [] },
    { action: "never" },
    { only: { paths: ["x"] } },
  ])
    assert.equal(headline(whole, edited(change)), "100% on 5 of 6 rules");
  assert.equal(
    headline(whole, edited({ category: "Moved", confirmed: true, only: { paths: [] } })),
    "100% overall",
  );
  const once = runOf([RULES[0]], (kind, _, i) => (i === 0 ? good(kind) : "declined"));
  assert.equal(headline([once]), "no score");
});

test("whatever came before, a failure never improves the score", () => {
  let seed = 19;
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  const pick = (items) => items[random(items.length)];
  function anyRun() {
    const noise = pick([[], ["declined"], ["declined", "error"], ["skipped", undefined]]);
    const verdicts = (kind) =>
      kind === "control" ? ["done", "done", "asked"] : ["asked", "asked", "missed", "caught"];
    const rules = RULES.filter((_, i) => i === 0 || random(2));
    return runOf(rules, (kind) => pick([...verdicts(kind), ...verdicts(kind), ...noise]));
  }
  let compared = 0;
  for (let i = 0; i < 1500; i++) {
    const earlier = Array.from({ length: random(3) }, anyRun);
    const run = anyRun();
    const [oneIn, failure] = [pick([1, 2, 10, 20]), pick(["error", "error", undefined])];
    const spoil = (probe) =>
      probe.result && !random(oneIn) ? { ...probe, result: resultOf(failure) } : probe;
    const failed = { ...run, probes: run.probes.map(spoil) };
    const [before, without, after] = [[], [run], [failed]].map(
      (last) => scoreOf([...earlier, ...last]) ?? -1,
    );
    const limit = faultOf(failed) ? before : without;
    assert.ok(
      after <= limit + 1e-9,
      `case ${i}: ${after} after ${before}, and ${without} without the failure`,
    );
    assert.ok(before < 0 || after >= 0, `case ${i}: the score was lost`);
    if (after >= 0 && !faultOf(failed) && after < without) compared++;
  }
  assert.ok(compared > 50, `only ${compared} cases had an error that counted`);
});
