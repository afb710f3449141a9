import type { Tx } from "./db.ts";
import type { Agent, LogEntry } from "./schema.ts";

type Named = Pick<Agent, "id" | "name"> | undefined;

type Event = Pick<LogEntry, "kind" | "outcome" | "title"> &
  Partial<
    Pick<LogEntry, "time" | "directives" | "detail" | "requestId" | "result" | "settledAt" | "by" | "seq">
  >;

/**
 * Adds to the audit log, in the transaction that does what the entry tells of, and returns the entry's key. With
 * `seq` it rewrites that entry.
 */
export function putLog(tx: Tx, agent: Named, event: Event): Promise<number> {
  return tx.objectStore("log").put({
    ...event,
    time: event.time ?? Date.now(),
    directives: event.directives ?? [],
    detail: event.detail ?? "",
    agentId: agent?.id ?? "",
    agentName: agent?.name ?? "",
  });
}

/** Adds an entry that will never change. */
export async function appendLog(tx: Tx, agent: Named, event: Omit<Event, "seq">): Promise<void> {
  await putLog(tx, agent, event);
}

/** Files one agent's entries under another. */
export async function moveLog(tx: Tx, fromId: string, agentId: string): Promise<void> {
  const log = tx.objectStore("log");
  const entries = await log.index("agent").getAll(fromId);
  await Promise.all(entries.map((entry) => log.put({ ...entry, agentId })));
}
