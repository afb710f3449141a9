// How an agent becomes paired, is revoked and is removed.
import type { Incoming } from "../features/feature.ts";
import { featuresFor } from "../features/list.ts";
import { text } from "../protocol/json.ts";
import { withdrawAll } from "../requests/store.ts";
import { getAgent, isConnected, listAllAgents, updateAgent } from "../storage/agents.ts";
import { startingWith, type Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { cleanName, DEFAULT_NAME, distinctName, lookOf } from "./name.ts";
import { lastingRecords, profileOf, putFormer } from "./profile.ts";

const HELLO_LIFE_MS = 7 * 24 * 3600 * 1000;

/** Notes a sealed message from an agent. The first one completes its pairing. */
export async function markHeard(tx: Tx, { agent: { id }, message }: Incoming) {
  const agent = await getAgent(tx, id);
  if (!agent) return;
  if (message.type === "agent_hello") {
    agent.version = text(message.version).slice(0, 64);
    agent.host ??= cleanName(text(message.name));
    if (agent.name === DEFAULT_NAME) agent.name = await takeName(tx, agent.host || "Agent", id);
  }
  const completes = agent.state === "confirming";
  if (completes) Object.assign(agent, { state: "paired", pairedAt: Date.now() });
  await tx.objectStore("agents").put(agent);
  if (!completes) return;
  await appendLog(tx, agent, { kind: "agent", outcome: "paired", title: `Paired ${agent.name}` });
  for (const feature of featuresFor(agent)) await feature.onPaired?.(tx, agent);
}

const otherNames = async (tx: Tx, id: string) =>
  (await listAllAgents(tx)).filter((agent) => agent.id !== id).map(({ name }) => name);

/**
 * An agent suggests its own name, and must not be able to pass for another. A guest's pairing that has ended
 * holds nothing to carry on, so it goes and leaves its name.
 */
export async function takeName(tx: Tx, wanted: string, id: string): Promise<string> {
  for (const other of await listAllAgents(tx)) {
    const ended = other.guest && !isConnected(other);
    if (ended && lookOf(other.name) === lookOf(wanted))
      await dropPairing(tx, other.id, "The agent was paired again.");
  }
  return distinctName(wanted, await otherNames(tx, id));
}

export async function rename(tx: Tx, id: string, typed: string) {
  const name = cleanName(typed);
  if (!name) throw new Error("Give the agent a name.");
  const twin = (await otherNames(tx, id)).find((other) => lookOf(other) === lookOf(name));
  if (twin) throw new Error(`That looks like your agent “${twin}”. Choose a name that you can tell from it.`);
  await updateAgent(tx, id, { name });
}

/** Notes that a pairing has ended. `detail` tells the log why. */
export async function markRevoked(tx: Tx, id: string, detail: string) {
  const agent = await getAgent(tx, id);
  if (!agent || !isConnected(agent)) return;
  if (agent.state !== "paired") {
    return updateAgent(tx, id, { state: "failed", failure: "expired", offer: undefined });
  }
  await updateAgent(tx, id, { state: "revoked" });
  await withdrawAll(tx, id, "The agent was disconnected.");
  await appendLog(tx, agent, {
    kind: "agent",
    outcome: "revoked",
    title: `${agent.name} was disconnected`,
    detail,
  });
}

/** Removes an agent from the list. Its profile and its history stay, for a later pairing to carry on. */
export async function forget(tx: Tx, id: string) {
  const agent = await getAgent(tx, id);
  if (!agent) return;
  const finished = agent.pairedAt !== undefined;
  if (finished && !agent.guest) await putFormer(tx, await profileOf(tx, agent));
  await dropPairing(tx, id, "The agent was removed.");
  if (finished)
    await appendLog(tx, agent, { kind: "agent", outcome: "removed", title: `Removed ${agent.name}` });
}

/** Drops a pairing, and all that belongs to it alone. `why` goes into the log for each request that waited. */
export async function dropPairing(tx: Tx, id: string, why: string) {
  const agent = await getAgent(tx, id);
  if (agent?.pairedAt !== undefined)
    for (const feature of featuresFor(agent)) await feature.onRemoved?.(tx, agent);
  await withdrawAll(tx, id, why);
  for await (const cursor of tx.objectStore("outbox").index("agent").iterate(id)) await cursor.delete();
  const lasting = lastingRecords();
  for await (const cursor of tx.objectStore("records").index("agent").iterate(id)) {
    if (!lasting.includes(cursor.value.feature)) await cursor.delete();
  }
  await tx.objectStore("requests").delete(startingWith(id));
  await tx.objectStore("seen").delete(startingWith(id));
  await tx.objectStore("agents").delete(id);
}

/** Removes the pairings that never finished, once even a hello would have expired. */
export async function forgetAbandoned(tx: Tx) {
  for (const { id, pairedAt, createdAt } of await tx.objectStore("agents").getAll()) {
    if (pairedAt === undefined && createdAt + HELLO_LIFE_MS < Date.now()) await forget(tx, id);
  }
}
