// The owner's changes to an agent's rules. Each is logged in the transaction that queues it.
import { requireOwner } from "../features/owner.ts";
import { utf8 } from "../protocol/bytes.ts";
import type { Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import type { Agent } from "../storage/schema.ts";
import { toWire } from "./abilities.ts";
import { migrate } from "./migrate.ts";
import { getPolicy, listRules, publish, putPolicy, queueVersion, tellWaiting } from "./policy.ts";
import { readBack } from "./readback.ts";
import { isMatched, type Rule, sameTitle, weakens } from "./rule.ts";

export const MAX_RULES = 100;
/** With the most grants, a policy then still fits in one message, so Pause can always be sent. */
export const MAX_RULE_BYTES = 100_000;

export const fits = (rules: Rule[]) =>
  rules.length <= MAX_RULES && utf8(JSON.stringify(rules.map(toWire))).length <= MAX_RULE_BYTES;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Queues a version with these rules. `tellWaiting` must follow. */
async function queueRules(tx: Tx, agent: Agent, directives: Rule[]) {
  if (!fits(directives)) {
    const limit = `${MAX_RULES} rules, and ${MAX_RULE_BYTES / 1000} KB in all`;
    throw new Error(`An agent can have at most ${limit}. Delete or shorten some first.`);
  }
  await queueVersion(tx, agent.id, { directives });
}

/** An agent that does not understand a rule for two people would let one approve. */
function refuseForTwo(agent: Agent, can: string[], rules: Rule[]) {
  if (rules.some(({ people }) => people) && !can.includes("people"))
    throw new Error(`${agent.name} has not said that it can ask two people. Update its agentcli first.`);
}

function log(tx: Tx, agent: Agent, outcome: string, rule: Rule) {
  const { title, description } = rule;
  const detail = `${description}\n${isMatched(rule) ? readBack(rule) : "Advisory"}`;
  return appendLog(tx, agent, { kind: "rule", outcome, title, directives: [title], detail });
}

/** Returns those of `wanted` that are not among `rules`, by id or by title. */
export function missingFrom(rules: Rule[], wanted: Rule[]): Rule[] {
  const all = [...rules];
  for (const next of wanted)
    if (!all.some((rule) => rule.id === next.id || sameTitle(rule, next))) all.push(next);
  return all.slice(rules.length);
}

/** Adds rules as one version, in place of any `replaced`. It leaves alone any that the agent already has. */
export async function addRules(tx: Tx, agent: Agent, wanted: Rule[], replaced: Rule[] = []) {
  const rules = (await listRules(tx, agent.id)).filter((rule) => !replaced.some(({ id }) => id === rule.id));
  const added = missingFrom(rules, wanted).map(migrate);
  if (agent.can) refuseForTwo(agent, agent.can, added);
  await queueRules(tx, agent, [...rules, ...added]);
  await tellWaiting(tx, agent.id);
  for (const rule of added) await log(tx, agent, "added", rule);
}

/**
 * Replaces each rule with its edit, as one version that `tellWaiting` must follow. It refuses if one is not what is
 * stored, since the owner judged the edit against it.
 */
export async function queueEdits(tx: Tx, agent: Agent, edits: [before: Rule, after: Rule][]) {
  let rules = await listRules(tx, agent.id);
  for (const [before, after] of edits) {
    const at = rules.findIndex((rule) => same(rule, before));
    if (at < 0) throw new Error("This rule was changed in another window. Go back and open it again.");
    if (weakens(before, after)) await requireOwner(tx);
    rules = rules.with(at, after);
    const switched = after.enabled ? "enabled" : "disabled";
    await log(tx, agent, before.enabled === after.enabled ? "changed" : switched, after);
  }
  await queueRules(tx, agent, rules);
}

/** Notes that the owner has seen the switches of these rules, which are then not offered again. */
export async function noteSwitchesShown(tx: Tx, agent: Agent, ids: string[]) {
  const policy = await getPolicy(tx, agent.id);
  const shown = [...(policy.switchesShown ?? []), ...ids];
  const switchesShown = policy.directives.map(({ id }) => id).filter((id) => shown.includes(id));
  await putPolicy(tx, agent.id, { ...policy, switchesShown });
}

/** Replaces `before`, or adds a rule if there is none. */
export async function saveRule(tx: Tx, agent: Agent, before: Rule | undefined, after: Rule) {
  const rules = await listRules(tx, agent.id);
  if (rules.some((other) => other.id !== before?.id && sameTitle(other, after))) {
    throw new Error("This agent already has a rule with that wording.");
  }
  if (!before?.people) refuseForTwo(agent, agent.can ?? [], [after]);
  if (!before) await addRules(tx, agent, [after]);
  else if (!same(before, after)) {
    await queueEdits(tx, agent, [[before, after]]);
    await tellWaiting(tx, agent.id);
  }
  await noteSwitchesShown(tx, agent, [after.id]);
}

export async function deleteRule(tx: Tx, agent: Agent, id: string) {
  const rules = await listRules(tx, agent.id);
  const rule = rules.find((one) => one.id === id);
  if (!rule) return;
  await requireOwner(tx);
  await publish(tx, agent.id, { directives: rules.filter((one) => one !== rule) });
  await log(tx, agent, "deleted", rule);
}

/** Gives the rules that the first release stored typed conditions, where they can have them. */
export async function migrateRules(tx: Tx, agentId: string) {
  const rules = await listRules(tx, agentId);
  const directives = rules.map(migrate);
  if (!same(rules, directives) && fits(directives)) await publish(tx, agentId, { directives });
}
