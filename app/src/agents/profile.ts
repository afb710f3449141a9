// An agent apart from any pairing. It is kept when the agent is removed, travels in a backup, and can be carried on.
import { features } from "../features/list.ts";
import type { Rule } from "../rules/rule.ts";
import { listAgents } from "../storage/agents.ts";
import { type ReadTx, startingWith, type Tx } from "../storage/db.ts";
import { NO_AGENT, records } from "../storage/records.ts";
import type { Agent, LogEntry } from "../storage/schema.ts";
import { getSettings, type Settings } from "./settings.ts";

export interface Profile extends Settings {
  /** The id of its last pairing, which its history is filed under, and those before. */
  id: string;
  formerIds: string[];
  name: string;
  /** What its machine calls itself. Anything can claim any name, so this only suggests. */
  host: string;
}

/** By id. */
const former = records<Profile>("former-agent");
/** The first release kept only rules, by their agent's name. */
const keptByName = records<Rule[]>("kept-directives");

/** The first release named an agent after its machine, with a number if that was taken. */
const hostFromName = (firstName: string) => firstName.replace(/ \d+$/, "");

/** Works out whose rules those were that the first release kept under a name. `log` is oldest first. */
export function identify(name: string, log: LogEntry[]): Omit<Profile, keyof Settings> {
  const id = log.findLast((entry) => entry.agentName === name)?.agentId;
  const firstName = log.find((entry) => entry.agentId === id)?.agentName;
  return { id: id || `named ${name}`, formerIds: [], name, host: hostFromName(firstName ?? name) };
}

export async function profileOf(tx: ReadTx, agent: Agent): Promise<Profile> {
  const { id, name, formerIds = [] } = agent;
  const host =
    agent.host ?? hostFromName((await tx.objectStore("log").index("agent").get(id))?.agentName ?? name);
  return { id, formerIds, name, host, ...(await getSettings(tx, agent)) };
}

/** Lists the agents that were removed or restored, and have no pairing. */
export async function listFormer(tx: ReadTx): Promise<Profile[]> {
  const profiles = (await former.list(tx, NO_AGENT)).map(({ value }) => value);
  for (const { key, value } of await keptByName.list(tx, NO_AGENT)) {
    const byOutcome = tx.objectStore("log").index("outcome");
    const lives = [...(await byOutcome.getAll("paired")), ...(await byOutcome.getAll("removed"))];
    const known = identify(key, lives);
    // The name may have gone to a new agent since.
    const id = (await tx.objectStore("agents").getKey(known.id)) ? `named ${key}` : known.id;
    profiles.push({ ...known, id, directives: value });
  }
  return profiles;
}

/** Lists every agent, with a pairing or without. */
export async function listProfiles(tx: ReadTx): Promise<Profile[]> {
  const paired = await Promise.all((await listAgents(tx)).map((agent) => profileOf(tx, agent)));
  return [...paired, ...(await listFormer(tx))];
}

export async function putFormer(tx: Tx, profile: Profile) {
  await dropFormer(tx, profile);
  await former.put(tx, NO_AGENT, profile.id, profile);
}

async function dropFormer(tx: Tx, { id, name }: Profile) {
  if (await former.get(tx, NO_AGENT, id)) return former.delete(tx, NO_AGENT, id);
  const kept = (await listFormer(tx)).some((profile) => profile.id === id);
  if (kept) await keptByName.delete(tx, NO_AGENT, name);
}

/** The names of the records that stay with a former agent. */
export const lastingRecords = () => features.flatMap((feature) => feature.lasting ?? []);

/** Drops a former agent. Its lasting records go to `heirId`, or else with it. Its history stays. */
export async function forgetFormer(tx: Tx, profile: Profile, heirId?: string) {
  await dropFormer(tx, profile);
  const store = tx.objectStore("records");
  for (const feature of lastingRecords()) {
    const range = startingWith(feature, profile.id);
    for (const record of heirId ? await store.getAll(range) : [])
      await store.put({ ...record, agentId: heirId! });
    await store.delete(range);
  }
}

/** Reports whether two profiles are known to be of one agent. */
export const isSameAgent = (a: Profile, b: Profile) =>
  [a.id, ...a.formerIds].some((id) => id === b.id || b.formerIds.includes(id));
