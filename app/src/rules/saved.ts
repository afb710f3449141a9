// Rules that come from elsewhere: those that every new agent starts with, and those of other agents.
import { listProfiles, type Profile } from "../agents/profile.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { setting } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import type { Rule } from "./rule.ts";
import { addRules } from "./edit.ts";

/** What the owner picked at the first run. */
export const starter = setting<Rule[]>("starter-directives");

/** Sends a new agent its first policy. */
export async function giveFirstRules(tx: Tx, agent: Agent) {
  await addRules(tx, agent, (await starter.get(tx)) ?? []);
}

/** Lists the agents that have rules, paired or not, but for one. */
export async function listOthers(tx: ReadTx, exceptAgentId?: string): Promise<Profile[]> {
  return (await listProfiles(tx)).filter(
    ({ id, directives }) => id !== exceptAgentId && directives.length > 0,
  );
}
