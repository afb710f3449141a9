// What the owner has decided for an agent that is worth keeping past a pairing: its rules and its switches.
import { requireOwner } from "../features/owner.ts";
import { type Fields, fields, list } from "../protocol/json.ts";
import { setAllowPlain } from "../requests/plain.ts";
import { type Rule, MAX_TITLE, parseRule, sameTitle, weakens } from "../rules/rule.ts";
import { fits, missingFrom } from "../rules/edit.ts";
import { migrate } from "../rules/migrate.ts";
import { getPolicy, publish } from "../rules/policy.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";

/** Each switch's label, and which way gives the agent less freedom. Grants and "At my desk" end by themselves. */
export const SWITCHES = {
  paused: { label: "Paused", safer: true },
  away: { label: "Away", safer: false },
  allowOpaque: { label: "Hidden commands run unasked", safer: false },
  sectionOnly: { label: "Only our section of its instructions is guarded", safer: false },
  allowPlain: { label: "Unencrypted requests", safer: false },
};

type Switch = keyof typeof SWITCHES;

const ALL = Object.keys(SWITCHES) as Switch[];

export interface Settings {
  directives: Rule[];
  /** Those that are on. It is absent from what the first release kept. */
  switches?: Switch[];
}

const isOn = ({ switches }: Settings, name: Switch) => switches?.includes(name) === true;

export async function getSettings(tx: ReadTx, agent: Agent): Promise<Settings> {
  const policy = await getPolicy(tx, agent.id);
  const values: Fields = { ...policy, allowPlain: agent.allowPlain };
  return { directives: policy.directives, switches: ALL.filter((name) => values[name] === true) };
}

/** Checks settings from a backup. */
export function readSettings(json: unknown): Settings {
  const { directives: rules, switches } = fields(json);
  const directives = missingFrom([], list(rules).map(parseRule));
  if (!fits(directives)) throw new Error("A set of rules is too large.");
  if (switches === undefined) return { directives };
  return { directives, switches: ALL.filter((name) => list(switches).includes(name)) };
}

function loosens(before: Settings, after: Settings): boolean {
  const loosened = (was: Rule) => {
    const now = after.directives.find(({ id }) => id === was.id);
    return now ? weakens(was, now) : was.enabled;
  };
  const freed = (name: Switch) => isOn(after, name) !== SWITCHES[name].safer;
  return before.directives.some(loosened) || changedSwitches(before, after).some(freed);
}

/** Makes these an agent's settings, and sends them to it. */
export async function putSettings(tx: Tx, agent: Agent, settings: Settings) {
  const before = await getSettings(tx, agent);
  if (isSame(before, settings)) return;
  if (!fits(settings.directives)) throw new Error(`That is more rules than ${agent.name} can have.`);
  if (loosens(before, settings)) await requireOwner(tx);
  const changed = changedSwitches(before, settings);
  if (changed.includes("allowPlain")) await setAllowPlain(tx, agent, isOn(settings, "allowPlain"));
  const inPolicy = changed
    .filter((name) => name !== "allowPlain")
    .map((name) => [name, isOn(settings, name)]);
  await publish(tx, agent.id, { ...Object.fromEntries(inPolicy), directives: settings.directives });
}

const sortedKeys = (_: string, value: unknown) =>
  value === fields(value) ? Object.fromEntries(Object.entries(fields(value)).toSorted()) : value;

/** Equal for two rules that say the same, in whichever form they were stored. */
const content = (rule: Rule) =>
  JSON.stringify({ ...migrate(rule), id: "", confirmed: undefined }, sortedKeys);

const counterpart = (rule: Rule, among: Rule[]) =>
  among.find(({ id }) => id === rule.id) ?? among.find((other) => sameTitle(other, rule));

const changedSwitches = (from: Settings, to: Settings) =>
  to.switches ? ALL.filter((name) => isOn(from, name) !== isOn(to, name)) : [];

export interface Change {
  title: string;
  what: "Added" | "Changed" | "Removed" | "Turned on" | "Turned off";
}

/** Lists what it takes to get from one to the other. */
export function changes(from: Settings, to: Settings): Change[] {
  const found: Change[] = [];
  for (const rule of to.directives) {
    const was = counterpart(rule, from.directives);
    if (!was || content(was) !== content(rule))
      found.push({ title: rule.title, what: was ? "Changed" : "Added" });
  }
  for (const rule of from.directives) {
    if (!counterpart(rule, to.directives)) found.push({ title: rule.title, what: "Removed" });
  }
  for (const name of changedSwitches(from, to)) {
    found.push({ title: SWITCHES[name].label, what: isOn(to, name) ? "Turned on" : "Turned off" });
  }
  return found;
}

export const isSame = (a: Settings, b: Settings) => changes(a, b).length === 0;

/** Keeps every rule of both, and the safer side of each switch. `mark` ends the title of a second version. */
export function both(first: Settings, second: Settings, mark: string): Settings {
  const directives = [...first.directives];
  for (const rule of second.directives) {
    const other = counterpart(rule, directives);
    if (other && content(other) === content(rule)) continue;
    const title =
      other && sameTitle(other, rule) ? rule.title.slice(0, MAX_TITLE - mark.length) + mark : rule.title;
    const copy = other ? { ...rule, id: crypto.randomUUID(), title } : rule;
    if (!directives.some((kept) => sameTitle(kept, copy))) directives.push(copy);
  }
  if (!first.switches) return { directives, ...(second.switches && { switches: second.switches }) };
  const differing = changedSwitches(first, second);
  return {
    directives,
    switches: ALL.filter((name) => (differing.includes(name) ? SWITCHES[name].safer : isOn(first, name))),
  };
}
