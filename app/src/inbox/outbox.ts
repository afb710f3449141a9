// Messages for agents wait here until the relay has them. Each agent's leave in the order they were queued.
import { utf8 } from "../protocol/bytes.ts";
import { MAX_MESSAGE, seal } from "../protocol/envelope.ts";
import { push, RelayError } from "../protocol/relay.ts";
import { noteDelivery } from "../requests/record.ts";
import { getAgent, isConnected } from "../storage/agents.ts";
import { read, type ReadTx, type Tx, write } from "../storage/db.ts";
import type { Agent, OutboxItem } from "../storage/schema.ts";

export interface Outgoing<M extends { type: string } = { type: string }> {
  thread: string;
  id: string;
  message: M;
  /** Counted from now, in the outbox and on the relay together. At most 7 days. */
  lifeSeconds: number;
  /** Send it unencrypted. */
  plain?: boolean;
  answers?: OutboxItem["answers"];
}

/** Queues a message. It is sent once the transaction commits. */
export async function enqueue<M extends { type: string }>(tx: Tx, agentId: string, outgoing: Outgoing<M>) {
  const { message, lifeSeconds, ...rest } = outgoing;
  const json = JSON.stringify(message);
  if (utf8(json).length > MAX_MESSAGE) {
    throw new Error(`That is too much to send at once. The limit is ${MAX_MESSAGE / 1000} KB.`);
  }
  const expiresAt = Date.now() + lifeSeconds * 1000;
  await tx.objectStore("outbox").add({ ...rest, agentId, type: message.type, json, expiresAt });
}

/** Lists what has not yet reached the relay, oldest first. */
export const unsent = (tx: ReadTx, agentId: string) =>
  tx.objectStore("outbox").index("agent").getAll(agentId);

/** Returns the oldest message that is not being held. */
export async function nextToSend(tx: ReadTx, agentId: string): Promise<OutboxItem | undefined> {
  for await (const { value } of tx.objectStore("outbox").index("agent").iterate(agentId)) {
    if ((value.heldUntil ?? 0) <= Date.now()) return value;
  }
  return undefined;
}

/** Sends an agent's messages until none is left. Throws at the first that should be tried again. */
export async function flush(agentId: string): Promise<void> {
  await navigator.locks.request(`outbox ${agentId}`, async () => {
    for (;;) {
      const [agent, item] = await read((tx) => Promise.all([getAgent(tx, agentId), nextToSend(tx, agentId)]));
      if (!agent || !item) return;
      try {
        const sent = await send(agent, item);
        await write((tx) => settle(tx, agent, item, sent));
      } catch (error) {
        if (!(error instanceof RelayError && error.code === "daily_limit")) throw error;
        await write((tx) => hold(tx, item, Math.max(error.retryAfterSeconds, 60)));
      }
    }
  });
}

/** Past its daily budget the relay still takes small messages, so an answer must not wait behind a large one. */
async function hold(tx: Tx, item: OutboxItem, seconds: number) {
  const outbox = tx.objectStore("outbox");
  const heldUntil = Math.min(Date.now() + seconds * 1000, item.expiresAt);
  if (await outbox.getKey(item.seq!)) await outbox.put({ ...item, heldUntil });
}

/** Returns false if the message can never be sent. */
async function send(agent: Agent, { thread, id, json, plain, expiresAt }: OutboxItem): Promise<boolean> {
  const ttl = Math.ceil((expiresAt - Date.now()) / 1000);
  if (ttl <= 0 || !agent.keys || !isConnected(agent)) return false;
  const address = { channelId: agent.id, thread, id };
  const body = plain ? json : JSON.stringify(await seal(agent.keys, agent.signingKey, address, utf8(json)));
  const attempt = () => push(agent, { thread, id, ttl }, body);
  try {
    // A message that the relay calls malformed may only have been damaged on the way.
    await attempt().catch((error: unknown) => (isRefusal(error, 400) ? attempt() : Promise.reject(error)));
    return true;
  } catch (error) {
    if (isRefusal(error, 400) || isRefusal(error, 413)) return false;
    throw error;
  }
}

const isRefusal = (error: unknown, status: number) =>
  error instanceof RelayError && error.code !== "" && error.status === status;

async function settle(tx: Tx, agent: Agent, item: OutboxItem, sent: boolean) {
  await tx.objectStore("outbox").delete(item.seq!);
  if (item.answers) await noteDelivery(tx, { agentId: agent.id, id: item.answers }, sent ? "sent" : "lost");
}
