// Pairs agents as the app does, and reads what they are held to.
import { markHeard } from "../agents/lifecycle.ts";
import { DEFAULT_NAME } from "../agents/name.ts";
import { profileOf } from "../agents/profile.ts";
import { parseRule } from "../rules/rule.ts";
import { getAgent } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { addAgent } from "./storage.ts";

export const ruleOf = (id: string, more = {}) => parseRule({ id, title: id, triggers: [id], ...more });

let pairings = 0;

export async function pair(host: string) {
  const createdAt = Date.now() + pairings++;
  const agent = await addAgent({ state: "confirming", name: DEFAULT_NAME, pairedAt: undefined, createdAt });
  await write((tx) => markHeard(tx, { agent, message: { type: "agent_hello", name: host } }));
  return read((tx) => getAgent(tx, agent.id));
}

/** An agent's name, its rules with their triggers, and its switches. */
export async function summaryOf({ id }: { id: string }) {
  const { name, directives, switches } = await read(async (tx) => profileOf(tx, await getAgent(tx, id)));
  return [name, ...directives.map(({ title, triggers }) => `${title}: ${triggers}`), ...switches];
}
