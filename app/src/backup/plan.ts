// What restoring a backup would do, worked out before anything is done.
import { distinctName } from "../agents/name.ts";
import { isSameAgent, listProfiles, type Profile } from "../agents/profile.ts";
import { both, changes, type Settings } from "../agents/settings.ts";
import { starter } from "../rules/saved.ts";
import { listAgents } from "../storage/agents.ts";
import { read, type ReadTx } from "../storage/db.ts";
import type { VaultKey } from "../vault/key.ts";
import { type Item, listItems, MAX_NAME, openItem } from "../vault/store.ts";

const MARK = " (from backup)";

/** Whose rules an agent ends up with, where the backup's and this phone's differ. */
export type Keep = "backup" | "phone" | "both";

/** What to do with one of a backup's agents. */
export interface AgentChoice {
  /** The agent on this phone that it is. With none, it waits to be paired. */
  hereId: string;
  keep: Keep;
}

export interface AgentPlan {
  saved: Profile;
  /** The agent on this phone that it is known to be. */
  known?: Profile;
  /** Otherwise, the agents that the owner may say it is. */
  candidates: Profile[];
  /** By the id of each of those: the choice that loses nothing that the owner made. */
  safest: Record<string, Keep>;
  suggested: AgentChoice;
}

/** Reports whether an agent still has just what every new one gets. */
async function isUntouched(tx: ReadTx, here: Profile): Promise<boolean> {
  const fresh = { directives: (await starter.get(tx)) ?? [], switches: [] };
  return changes(fresh, here).length === 0;
}

export async function planAgents(tx: ReadTx, agents: Profile[]): Promise<AgentPlan[]> {
  const all = await listProfiles(tx);
  const pairedIds = (await listAgents(tx)).filter(({ state }) => state === "paired").map(({ id }) => id);
  const unclaimed = all.filter(
    (here) => pairedIds.includes(here.id) && !agents.some((saved) => isSameAgent(saved, here)),
  );
  const safest: Record<string, Keep> = {};
  for (const here of all) safest[here.id] = (await isUntouched(tx, here)) ? "backup" : "both";
  return agents.map((saved) => {
    const known = all.find((here) => isSameAgent(saved, here));
    const candidates = known ? [] : unclaimed;
    const onItsHost = (one: Profile) => one.host === saved.host;
    const unambiguous = agents.filter(onItsHost).length === 1 && candidates.filter(onItsHost).length === 1;
    const hereId = known?.id ?? (unambiguous ? candidates.find(onItsHost)!.id : "");
    return { saved, known, candidates, safest, suggested: { hereId, keep: safest[hereId] ?? "backup" } };
  });
}

export function settingsAfter(here: Settings, saved: Settings, keep: Keep): Settings {
  if (keep === "both") return both(here, saved, MARK);
  const { directives, switches = here.switches } = keep === "backup" ? saved : here;
  return { directives, switches };
}

export interface ItemPlan {
  /** As it will be stored. */
  item: Item;
  /** same: the vault has it already. beside: the vault has another version, and keeps that too. */
  fate: "new" | "same" | "beside";
}

const valuesOf = ({ type, fields }: Item) => JSON.stringify([type, Object.entries(fields).toSorted()]);

/** No item in the vault is ever replaced. The key is needed only if the vault has items. */
export async function planItems(saved: Item[], key: VaultKey | undefined): Promise<ItemPlan[]> {
  if (saved.length === 0) return [];
  const stored = await read(listItems);
  // One that is damaged matches nothing, so the backup's copy is added beside it.
  const opened = await Promise.allSettled(stored.map((item) => openItem(key!, item)));
  const present = opened.flatMap((result) => (result.status === "fulfilled" ? valuesOf(result.value) : []));
  const names = stored.map(({ name }) => name);
  return saved.map((item) => {
    if (present.includes(valuesOf(item))) return { item, fate: "same" };
    const beside = stored.some(({ id }) => id === item.id);
    const name = distinctName(
      beside ? item.name.slice(0, MAX_NAME - MARK.length) + MARK : item.name,
      names,
      MAX_NAME,
    );
    names.push(name);
    return {
      item: { ...item, name, id: beside ? crypto.randomUUID() : item.id },
      fate: beside ? "beside" : "new",
    };
  });
}
