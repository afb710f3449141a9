// Which messages have been taken in, so that none has its effects twice.
import type { Tx } from "../storage/db.ts";
import { setting } from "../storage/records.ts";

export type SeenKey = [agentId: string, id: string, hash: string];

const DAY_MS = 24 * 3600 * 1000;
/** An honest relay keeps a message for a week at most. */
const KEEP_MS = 30 * DAY_MS;

const prunedAt = setting<number>("seen-pruned");

/** Heartbeats and a waiter's clock come without end, and their handlers ignore any that is not news. */
const isRoutine = (id: string) => id === "pulse" || id.startsWith("wait.");

/** Notes a message, and reports whether it is new. */
export async function markSeen(tx: Tx, key: SeenKey): Promise<boolean> {
  if (isRoutine(key[1])) return true;
  if (await tx.objectStore("seen").get(key)) return false;
  await tx.objectStore("seen").put(Date.now(), key);
  return true;
}

/** Forgets old messages, at most once a day. */
export async function pruneSeen(tx: Tx) {
  const now = Date.now();
  if (Math.abs(now - ((await prunedAt.get(tx)) ?? 0)) < DAY_MS) return;
  await prunedAt.put(tx, now);
  const seen = tx.objectStore("seen");
  const [keys, times] = await Promise.all([seen.getAllKeys(), seen.getAll()]);
  const changes = keys.map((key, i) => {
    const time = times[i]!;
    if (isRoutine(key[1])) return seen.delete(key);
    if (time === true) return seen.put(now, key);
    return time + KEEP_MS < now ? seen.delete(key) : undefined;
  });
  await Promise.all(changes);
}
