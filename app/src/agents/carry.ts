// A new pairing carries on as an agent that the phone already knows. Only the owner decides that it does.
import { deleteChannel } from "../protocol/relay.ts";
import { starter } from "../rules/saved.ts";
import { getAgent, isConnected, listAgents, updateAgent } from "../storage/agents.ts";
import { type ReadTx, type Tx, write } from "../storage/db.ts";
import { appendLog, moveLog } from "../storage/log.ts";
import type { Agent } from "../storage/schema.ts";
import { dropPairing, takeName } from "./lifecycle.ts";
import { forgetFormer, listFormer, type Profile, profileOf } from "./profile.ts";
import { both, changes, getSettings, putSettings, type Settings } from "./settings.ts";

export interface Predecessor {
  profile: Profile;
  /** Its pairing, if it still has one. */
  agent?: Agent;
  /** It ran on a machine of the same name, and the owner has not said that it is another. */
  likely: boolean;
}

/** Lists whom an agent could carry on as, the most recently paired first. */
export async function listPredecessors(tx: ReadTx, heir: Agent): Promise<Predecessor[]> {
  if (heir.state !== "paired") return [];
  const { host } = await profileOf(tx, heir);
  const isLikely = ({ id, host: other }: Profile) =>
    other === host && !heir.formerIds && !heir.notIds?.includes(id);
  const found: Predecessor[] = [];
  for (const agent of (await listAgents(tx)).toReversed()) {
    if (agent.id === heir.id || (isConnected(agent) && agent.createdAt >= heir.createdAt)) continue;
    const profile = await profileOf(tx, agent);
    found.push({ profile, agent, likely: isLikely(profile) && agent.createdAt <= heir.createdAt });
  }
  for (const profile of await listFormer(tx)) found.push({ profile, likely: isLikely(profile) });
  return found;
}

/** Notes that an agent is none of those that it seemed to be. */
export async function declineAll(tx: Tx, heir: Agent) {
  const ids = (await listPredecessors(tx, heir)).map(({ profile }) => profile.id);
  await updateAgent(tx, heir.id, { notIds: ids });
}

/** Returns what the owner has added to, or changed in, the rules that an agent started with. */
async function ownRules(tx: ReadTx, settings: Settings): Promise<Settings["directives"]> {
  const changed = changes({ directives: (await starter.get(tx)) ?? [] }, settings);
  return settings.directives.filter((rule) => changed.some(({ title }) => title === rule.title));
}

/** The earlier agent's settings, with whatever the owner has written for the new one since. A pause holds. */
export async function inheritedSettings(tx: ReadTx, heir: Agent, earlier: Settings): Promise<Settings> {
  const now = await getSettings(tx, heir);
  const { directives } = both(earlier, { directives: await ownRules(tx, now) }, " (new pairing)");
  const paused = now.switches?.filter((name) => name === "paused") ?? [];
  return { directives, switches: earlier.switches && [...earlier.switches, ...paused] };
}

/** Gives an agent the name, history and lasting records of one that has no pairing. */
export async function inheritPast(tx: Tx, heir: Agent, profile: Profile) {
  await forgetFormer(tx, profile, heir.id);
  await moveLog(tx, profile.id, heir.id);
  const name = await takeName(tx, profile.name, heir.id);
  const formerIds = [...new Set([...(heir.formerIds ?? []), ...profile.formerIds, profile.id])];
  await updateAgent(tx, heir.id, { name, formerIds });
  const detail = `It was paired again, as ${heir.name}.`;
  await appendLog(
    tx,
    { id: heir.id, name },
    { kind: "agent", outcome: "continued", title: `Carried on as ${name}`, detail },
  );
}

export async function carryOn(heirId: string, predecessorId: string): Promise<void> {
  const ended = await write(async (tx) => {
    const heir = await getAgent(tx, heirId);
    const earlier =
      heir && (await listPredecessors(tx, heir)).find(({ profile }) => profile.id === predecessorId);
    if (!earlier) throw new Error("One of the two agents has changed meanwhile. Look again.");
    await putSettings(tx, heir, await inheritedSettings(tx, heir, earlier.profile));
    if (earlier.agent) await dropPairing(tx, earlier.agent.id, "The agent was paired again.");
    await inheritPast(tx, heir, earlier.profile);
    return earlier.agent;
  });
  // Its keys are gone from this phone, so nothing can be approved on that channel whether or not the relay hears.
  if (ended && isConnected(ended)) void deleteChannel(ended).catch(() => {});
}
