// What a backup holds. No pairing is among it: the keys that sign cannot leave the phone.
import { cleanName } from "../agents/name.ts";
import { identify, listProfiles, type Profile } from "../agents/profile.ts";
import { readSettings } from "../agents/settings.ts";
import { search } from "../history/search.ts";
import { type Fields, fields, list, number, text } from "../protocol/json.ts";
import { RESULTS } from "../requests/outcome.ts";
import { read } from "../storage/db.ts";
import type { LogEntry, Result } from "../storage/schema.ts";
import type { VaultKey } from "../vault/key.ts";
import { exportItems, type Item, readItems } from "../vault/store.ts";

export interface Contents {
  createdAt: number;
  agents: Profile[];
  vault: Item[];
  /** Oldest first. */
  log: LogEntry[];
}

/** Without a key it leaves the vault out. */
export async function gather(key: VaultKey | undefined, withLog: boolean): Promise<Contents> {
  return {
    createdAt: Date.now(),
    agents: await read(listProfiles),
    vault: key ? await exportItems(key) : [],
    log: withLog ? (await search({}, Infinity)).toReversed().map(readEntry) : [],
  };
}

export function readContents(json: Fields): Contents {
  const log = list(json.log).map(readEntry);
  // Version 1 has `directives`: sets of rules, each under its agent's name.
  const agents = json.agents ?? json.directives;
  if (!Array.isArray(agents)) throw new Error("The rules are missing.");
  return {
    createdAt: number(json.createdAt),
    agents: agents.map((agent) => readProfile(fields(agent), log)),
    vault: readItems(json.vault),
    log,
  };
}

function readProfile(json: Fields, log: LogEntry[]): Profile {
  const name = cleanName(text(json.name)).trim();
  if (!name) throw new Error("A set of rules has no name.");
  const id = text(json.id);
  const who = id
    ? { id, formerIds: list(json.formerIds).map(text), name, host: text(json.host) }
    : identify(name, log);
  return { ...who, ...readSettings(json) };
}

const readTime = (json: unknown) => new Date(number(json)).getTime() || 0;

/** Leaves out the entry's key. */
function readEntry(json: unknown): LogEntry {
  const entry = fields(json);
  const settledAt = readTime(entry.settledAt);
  return {
    time: readTime(entry.time),
    kind: text(entry.kind),
    outcome: text(entry.outcome),
    agentId: text(entry.agentId),
    agentName: text(entry.agentName),
    directives: list(entry.directives).map(text),
    title: text(entry.title),
    detail: text(entry.detail),
    ...(text(entry.requestId) && { requestId: text(entry.requestId) }),
    ...(Object.hasOwn(RESULTS, text(entry.result)) && { result: entry.result as Result }),
    ...(text(entry.by) && { by: text(entry.by) }),
    ...(settledAt !== 0 && { settledAt }),
  };
}
