// Carries out a restore: all of it, or none.
import { inheritPast } from "../agents/carry.ts";
import { isSameAgent, listProfiles, type Profile, putFormer } from "../agents/profile.ts";
import { putSettings } from "../agents/settings.ts";
import { getAgent } from "../storage/agents.ts";
import { type Tx, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import type { LogEntry } from "../storage/schema.ts";
import type { VaultKey } from "../vault/key.ts";
import { getRevision, listItems, markBackedUp, needsBackup, prepareSave } from "../vault/store.ts";
import type { Contents } from "./contents.ts";
import { type AgentChoice, type ItemPlan, settingsAfter } from "./plan.ts";

export interface Decisions {
  /** One for each of the backup's agents. */
  agents: AgentChoice[];
  items: ItemPlan[];
}

export const itemsToAdd = (items: ItemPlan[]) =>
  items.filter(({ fate }) => fate !== "same").map(({ item }) => item);

/** The key is needed only if there are items to add. */
export async function restore(contents: Contents, decisions: Decisions, key: VaultKey | undefined) {
  const added = itemsToAdd(decisions.items);
  const saveItems = added.length > 0 ? await prepareSave(key!, added) : undefined;
  await write(async (tx) => {
    const heirs = await restoreAgents(tx, contents.agents, decisions.agents);
    await mergeLog(
      tx,
      contents.log.map((entry) => ({ ...entry, agentId: heirs.get(entry.agentId) ?? entry.agentId })),
    );
    if (saveItems) {
      const present = (await listItems(tx)).map(({ id }) => id);
      if (added.some(({ id }) => present.includes(id)))
        throw new Error("The vault was changed meanwhile. Open the backup again.");
      const unsaved = await needsBackup(tx);
      await saveItems(tx);
      if (!unsaved) await markBackedUp(tx, await getRevision(tx));
    }
    await appendLog(tx, undefined, { kind: "backup", outcome: "restored", title: "Restored a backup" });
  });
}

/** Returns, by each id that an agent has had, the one that its history is filed under here. */
async function restoreAgents(
  tx: Tx,
  agents: Profile[],
  choices: AgentChoice[],
): Promise<Map<string, string>> {
  const all = await listProfiles(tx);
  const heirs = new Map<string, string>();
  const paired = new Set<string>();
  for (const [i, saved] of agents.entries()) {
    const { hereId, keep } = choices[i]!;
    if (!hereId) {
      await putFormer(tx, saved);
      continue;
    }
    // Read again each time, since two of a backup's agents may have become one since.
    const here = (await listProfiles(tx)).find(({ id }) => id === hereId);
    if (!here) throw new Error("An agent was removed meanwhile. Open the backup again.");
    const known = isSameAgent(saved, all.find(({ id }) => id === hereId) ?? here);
    if (!known && paired.has(hereId)) throw new Error(`Only one of the backup’s agents can be ${here.name}.`);
    paired.add(hereId);
    heirs.set(saved.id, hereId);
    const settings = settingsAfter(here, saved, keep);
    const agent = await getAgent(tx, hereId);
    await (agent ? putSettings(tx, agent, settings) : putFormer(tx, { ...here, ...settings }));
    if (agent && !known) await inheritPast(tx, agent, saved);
  }
  return heirs;
}

/** A request's entry changes as the request goes on, and any entry may have been filed under a later pairing. */
function identityOf({ time, kind, outcome, title, detail, requestId }: LogEntry): string {
  return JSON.stringify(requestId ? [time, requestId] : [time, kind, outcome, title, detail]);
}

/** The log is read in the order of its keys, so older entries go in by writing it anew. */
async function mergeLog(tx: Tx, restored: LogEntry[]) {
  const log = tx.objectStore("log");
  const present = await log.getAll();
  const known = new Set(present.map(identityOf));
  const missing = restored.filter((entry) => !known.has(identityOf(entry)));
  if (missing.length === 0) return;
  await log.clear();
  const moved = new Map<number | undefined, number>();
  const ordered = [...missing, ...present].toSorted((a, b) => a.time - b.time);
  await Promise.all(ordered.map(async ({ seq, ...entry }) => moved.set(seq, await log.add(entry))));
  for (const request of await tx.objectStore("requests").getAll()) {
    if (request.logSeq !== undefined)
      await tx.objectStore("requests").put({ ...request, logSeq: moved.get(request.logSeq) });
  }
}
