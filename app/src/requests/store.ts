// The life of a request of any kind. It is settled once, however many tabs try.
import { decisionOf, type Tally } from "../devices/tally.ts";
import { enqueue, type Outgoing } from "../inbox/outbox.ts";
import { can, getAgent } from "../storage/agents.ts";
import { type ReadTx, startingWith, type Tx } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { Status, StoredRequest } from "../storage/schema.ts";
import { isAnswered, isFinal, latest, resultOf } from "./outcome.ts";
import { getRequest, type Key, saveRequest } from "./record.ts";

export { getRequest, type Key };

const DAY_MS = 24 * 3600 * 1000;
/** How long a request stays after it expires, beside the log's record of it. */
const KEEP_MS = DAY_MS;
/** The same while the agent's last word may yet come: the relay keeps that for a week. */
const AWAIT_MS = 8 * DAY_MS;

/** What was said of requests that have not come yet. */
const early = records<{ status: Status; receivedAt: number }>("early-status");
/** The same, as the first release stored it. */
const firstEarly = records<{ withdrawn?: string; waitsUntil: number; at: number }>("request-status");

export const isWaiting = (request: StoredRequest, now = Date.now()) =>
  request.state === "waiting" && request.expiresAt > now;

/** Lists the requests that can still be answered, of one agent or of all, oldest first. */
export async function listWaiting(tx: ReadTx, agentId?: string): Promise<StoredRequest[]> {
  const all = await tx.objectStore("requests").getAll(agentId === undefined ? null : startingWith(agentId));
  return all.filter((request) => isWaiting(request)).toSorted((a, b) => a.receivedAt - b.receivedAt);
}

/** Reports whether this device has approved a request that takes two people, and is not known to be settled. */
export function isHalfway({ state, status, expiresAt, body }: StoredRequest): boolean {
  const tally = status?.tally ?? (body as { tally?: Tally }).tally;
  const open = expiresAt > Date.now() && !isFinal(status) && !decisionOf(tally);
  return state === "approved" && open && tally !== undefined && tally.people > 1;
}

/** Lists the requests that an agent may be holding a call for, whoever it waits on. */
export async function listUnsettled(tx: ReadTx, agentId: string): Promise<StoredRequest[]> {
  const all = await tx.objectStore("requests").getAll(startingWith(agentId));
  return all.filter((request) => isWaiting(request) || isHalfway(request));
}

/**
 * Puts a request before the owner. Returns false if it is already withdrawn, or its id is taken: the first
 * bytes under an id stand.
 */
export async function addRequest(
  tx: Tx,
  request: Omit<StoredRequest, "state" | "receivedAt">,
): Promise<boolean> {
  if (await getRequest(tx, request)) return false;
  await saveRequest(tx, { ...request, state: "waiting", receivedAt: Date.now() });
  const status = await earlyStatus(tx, request);
  if (status) await addStatus(tx, request, status);
  return !isFinal(status) && !decisionOf(status?.tally);
}

async function earlyStatus(tx: ReadTx, { agentId, id }: Key): Promise<Status | undefined> {
  const held = await early.get(tx, agentId, id);
  if (held) return held.status;
  const old = await firstEarly.get(tx, agentId, id);
  return (
    old && { state: old.withdrawn ? "withdrawn" : "waiting", why: "", at: 0, waitsUntil: old.waitsUntil }
  );
}

/** Notes the agent's word on a request, which may be yet to come. */
export async function addStatus(tx: Tx, key: Key, news: Status) {
  const request = await getRequest(tx, key);
  if (!request) {
    const status = latest(await earlyStatus(tx, key), news);
    return early.put(tx, key.agentId, key.id, { status, receivedAt: Date.now() });
  }
  const status = latest(request.status, news);
  if (status === request.status) return;
  const waitsUntil =
    status.state === "waiting" ? status.waitsUntil : Math.min(Date.now(), request.waitsUntil ?? Infinity);
  await saveRequest(tx, { ...request, status, waitsUntil });
  if (decisionOf(status.tally)) await closeRequest(tx, key, "withdrawn");
  if (status.state === "used") await closeRequest(tx, key, "withdrawn", "It was answered elsewhere.");
  if (status.state === "withdrawn")
    await closeRequest(tx, key, status.why === "expired" ? "expired" : "withdrawn");
}

/**
 * Commits the one answer to a request, and queues its reply. If the request no longer waits it throws, which
 * undoes the rest of the transaction. `remark` goes into the log.
 */
export async function answerRequest<M extends { type: string }>(
  tx: Tx,
  key: Key,
  state: "approved" | "denied",
  reply: Outgoing<M>,
  remark?: string,
): Promise<void> {
  const request = await getRequest(tx, key);
  if (request && isAnswered(request)) throw new Error(`This request was already ${request.state}.`);
  if (!request || !isWaiting(request)) throw new Error("This request is no longer waiting.");
  await saveRequest(tx, { ...request, state, remark, settledAt: Date.now(), delivery: "unsent" });
  await enqueue(tx, request.agentId, { ...reply, answers: request.id });
}

/** Ends a request without an answer, if it still waits. */
export async function closeRequest(tx: Tx, key: Key, state: "expired" | "withdrawn", remark?: string) {
  const request = await getRequest(tx, key);
  if (request?.state !== "waiting") return;
  await saveRequest(tx, { ...request, state, remark, settledAt: Date.now() });
}

/** Ends what an agent has left open, when nothing more will be heard from it. */
export async function withdrawAll(tx: Tx, agentId: string, remark: string) {
  const now = Date.now();
  for (const request of await tx.objectStore("requests").getAll(startingWith(agentId))) {
    if (request.state === "waiting") await closeRequest(tx, request, "withdrawn", remark);
    if (!isAnswered(request) || isFinal(request.status)) continue;
    const delivery = request.delivery === "unsent" ? "lost" : request.delivery;
    await saveRequest(tx, { ...request, delivery, expiresAt: Math.min(request.expiresAt, now) });
  }
}

/** When the next request whose outcome is still open runs out. */
export async function nextEnd(tx: ReadTx): Promise<number> {
  const now = Date.now();
  const open = (await tx.objectStore("requests").getAll()).filter(
    (request) =>
      request.expiresAt > now &&
      (request.state === "waiting" || (isAnswered(request) && !isFinal(request.status))),
  );
  return Math.min(...open.map(({ expiresAt }) => expiresAt));
}

/** Expires the requests whose time is over, and drops those settled long ago. */
export async function sweepRequests(tx: Tx) {
  const now = Date.now();
  for (const { agentId, key, value } of await early.list(tx)) {
    if (value.receivedAt + KEEP_MS < now) await early.delete(tx, agentId, key);
  }
  for (const { agentId, key, value } of await firstEarly.list(tx)) {
    if (value.at + KEEP_MS < now) await firstEarly.delete(tx, agentId, key);
  }
  for (const request of await tx.objectStore("requests").getAll()) {
    if (request.expiresAt <= now) await sweep(tx, request, now);
  }
}

async function sweep(tx: Tx, request: StoredRequest, now: number) {
  if (request.state === "waiting") return closeRequest(tx, request, "expired");
  const agent = await getAgent(tx, request.agentId);
  const reports = agent !== undefined && can(agent, "outcomes");
  if (request.result && request.result !== resultOf(request, reports, now)) await saveRequest(tx, request);
  const awaited = reports && isAnswered(request) && !isFinal(request.status);
  if (request.state === "held" || request.expiresAt + (awaited ? AWAIT_MS : KEEP_MS) < now) {
    await tx.objectStore("requests").delete([request.agentId, request.id]);
  }
}
