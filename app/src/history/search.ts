// Finds entries in the audit log, newest first, without loading all of it.
import { listFormer } from "../agents/profile.ts";
import { capitalized, outcomeLabel, RESULTS } from "../requests/outcome.ts";
import { listAllAgents } from "../storage/agents.ts";
import { read, type ReadTx } from "../storage/db.ts";
import type { LogEntry } from "../storage/schema.ts";

/** An empty or absent field matches everything. */
export interface Filter {
  /** Words that must all occur, in any case and order, with or without accents. */
  text?: string;
  agent?: string;
  directive?: string;
  outcome?: string;
  /** What became of an answer. */
  result?: string;
}

const FACETS = ["agent", "directive", "outcome"] as const;
type Facet = (typeof FACETS)[number];

const LARGEST_BATCH = 4000;

const fold = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Returns the newest `limit` entries that match. */
export async function search(filter: Filter, limit: number, signal?: AbortSignal): Promise<LogEntry[]> {
  const words = fold(filter.text ?? "").match(/\S+/g) ?? [];
  const [facet, ...more] = FACETS.filter((name) => filter[name]);
  if (facet && more.length + words.length === 0 && !filter.result && limit <= LARGEST_BATCH) {
    return read((tx) => newestUnder(tx, facet, filter[facet]!, limit));
  }
  const says = (entry: LogEntry) => {
    const text = fold(
      [entry.title, entry.detail, entry.agentName, outcomeLabel(entry), ...entry.directives].join("\n"),
    );
    return words.every((word) => text.includes(word));
  };
  const matches = (entry: LogEntry) =>
    (!filter.agent || entry.agentId === filter.agent) &&
    (!filter.outcome || entry.outcome === filter.outcome) &&
    (!filter.result || (entry.result === filter.result && entry.outcome !== "withdrawn")) &&
    (!filter.directive || entry.directives.includes(filter.directive)) &&
    (words.length === 0 || says(entry));
  return scan(matches, limit, signal);
}

async function newestUnder(tx: ReadTx, facet: Facet, value: string, limit: number) {
  const found: LogEntry[] = [];
  for await (const cursor of tx.objectStore("log").index(facet).iterate(value, "prev")) {
    if (found.push(cursor.value) === limit) break;
  }
  return found;
}

/** Each batch is a transaction of its own, so that a long search holds up no approval. */
async function scan(matches: (entry: LogEntry) => boolean, limit: number, signal?: AbortSignal) {
  const found: LogEntry[] = [];
  let below = Infinity;
  for (
    let size = Math.min(limit, LARGEST_BATCH);
    found.length < limit;
    size = Math.min(size * 4, LARGEST_BATCH)
  ) {
    signal?.throwIfAborted();
    const batch = await read(async (tx) => {
      const log = tx.objectStore("log");
      const top = await log.openKeyCursor(IDBKeyRange.upperBound(below, true), "prev");
      return top ? log.getAll(IDBKeyRange.bound(top.key - size + 1, top.key)) : [];
    });
    if (!batch[0]) break;
    below = batch[0].seq!;
    found.push(...batch.filter(matches).toReversed());
  }
  return found.slice(0, limit);
}

export interface Choice {
  value: string;
  label: string;
}

/** Lists what the log can be filtered by. */
export async function listChoices(tx: ReadTx): Promise<Record<Facet | "result", Choice[]>> {
  const agents = await listAllAgents(tx);
  const former = await listFormer(tx);
  function agentLabel({ agentId, agentName }: LogEntry) {
    const formerName = former.find(({ id }) => id === agentId)?.name;
    const gone = formerName ? `${formerName} (not paired)` : `${agentName} (removed)`;
    return agents.find(({ id }) => id === agentId)?.name ?? gone;
  }
  return {
    agent: await distinct(tx, "agent", (_, entry) => agentLabel(entry)),
    directive: await distinct(tx, "directive", (title) => title),
    outcome: await distinct(tx, "outcome", capitalized),
    result: Object.entries(RESULTS).map(([value, words]) => ({ value, label: capitalized(words) })),
  };
}

/** An agent picks the rule titles of its own requests, so there can be any number. */
const MOST_CHOICES = 200;

async function distinct(tx: ReadTx, facet: Facet, label: (value: string, first: LogEntry) => string) {
  const choices: Choice[] = [];
  const index = tx.objectStore("log").index(facet);
  for await (const cursor of index.iterate(IDBKeyRange.lowerBound("", true))) {
    if (choices.push({ value: cursor.key, label: label(cursor.key, cursor.value) }) === MOST_CHOICES) break;
    // This seeks, where the direction "nextunique" would step through every entry.
    cursor.continue(`${cursor.key}\0`);
  }
  return choices;
}
