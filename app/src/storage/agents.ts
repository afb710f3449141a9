import type { ReadTx, Tx } from "./db.ts";
import type { Agent } from "./schema.ts";

export const getAgent = (tx: ReadTx, id: string) => tx.objectStore("agents").get(id);

/** Lists the agents that finished pairing, revoked ones included, oldest first. */
export async function listAllAgents(tx: ReadTx): Promise<Agent[]> {
  const all = await tx.objectStore("agents").getAll();
  return all.filter((agent) => agent.pairedAt !== undefined).toSorted((a, b) => a.createdAt - b.createdAt);
}

/** Lists those of them that this device is the owner of. */
export const listAgents = async (tx: ReadTx) => (await listAllAgents(tx)).filter(({ guest }) => !guest);

/** Changes some of an agent's fields, unless it has been removed. */
export async function updateAgent(tx: Tx, id: string, change: Partial<Agent>): Promise<void> {
  const agent = await getAgent(tx, id);
  if (agent) await tx.objectStore("agents").put({ ...agent, ...change });
}

/** Reports whether the agent's channel is in use. */
export const isConnected = ({ state }: Agent) => state !== "failed" && state !== "revoked";

/** Reports whether the agent has said that it has an ability. The first release reports none. */
export const can = (agent: Pick<Agent, "can">, ability: string) => agent.can?.includes(ability) === true;

export async function noteAsked(tx: Tx, id: string, time: number): Promise<void> {
  const agent = await getAgent(tx, id);
  if (agent && time > (agent.askedAt ?? 0)) await updateAgent(tx, id, { askedAt: time });
}
