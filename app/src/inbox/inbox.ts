// The only path by which messages enter the app: pull, verify, store, ack. Tabs and the service worker may all
// run it at once, since a message's effects are stored in the transaction that marks it as seen.
import { markHeard } from "../agents/lifecycle.ts";
import type { Apply, Incoming, Notice } from "../features/feature.ts";
import { featuresFor } from "../features/list.ts";
import { type Bytes, fromUtf8, sha256, toBase64, utf8 } from "../protocol/bytes.ts";
import { type ChannelKeys, open } from "../protocol/envelope.ts";
import { fields, text } from "../protocol/json.ts";
import { ack, DEFAULT_THREAD, type Item, pull } from "../protocol/relay.ts";
import { repeatDecision } from "../requests/check.ts";
import { receivePlainCheck } from "../requests/plain.ts";
import { getAgent, isConnected } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { markSeen } from "./seen.ts";

/**
 * Takes one batch from an agent's mailbox. Returns how many messages it held, and what they have to tell. If
 * one cannot be stored it stays on the relay, and this throws once the rest are done.
 */
export async function receive(agent: Agent, waitSeconds: number, signal?: AbortSignal) {
  const items = await pull(agent, waitSeconds, signal);
  const notices: Notice[] = [];
  const receipts: string[] = [];
  const failures: unknown[] = [];
  for (const item of items.toSorted(inOrder)) {
    try {
      const notice = await accept(agent.id, item);
      if (notice) notices.push(notice);
      receipts.push(item.receipt);
    } catch (error) {
      if (!(error instanceof Unreadable)) failures.push(error);
      else if (await failedBefore(item)) receipts.push(item.receipt);
    }
  }
  await ack(agent, receipts);
  if (failures.length > 0) throw failures[0];
  return { count: items.length, notices };
}

/**
 * The hello goes first, so that the agent has its name before anything is logged under it. The relay keeps no
 * order, and of two requests the one with less time left is the older.
 */
const inOrder = (a: Item, b: Item) =>
  Number(b.id === "hello") - Number(a.id === "hello") || a.expiresIn - b.expiresIn;

/** The message could not be opened, or its handler refused it. */
class Unreadable extends Error {}

/** The messages that were unreadable once, by their bytes as they arrived. */
const doubted = new Set<string>();
const MAX_DOUBTED = 1000;

/** Reports whether the very same bytes have failed before. Once may be damage on the way, so it is fetched again. */
async function failedBefore({ id, body }: Item): Promise<boolean> {
  const mark = toBase64(await sha256(utf8(JSON.stringify([id, body]))));
  if (doubted.delete(mark)) return true;
  if (doubted.size === MAX_DOUBTED) doubted.clear();
  doubted.add(mark);
  return false;
}

/** Throws Unreadable, or whatever went wrong with storage. */
async function accept(agentId: string, item: Item): Promise<Notice | void> {
  const agent = await read((tx) => getAgent(tx, agentId));
  if (!agent || !isConnected(agent)) return;
  if (agent.state === "offered") {
    if (item.id === "pair") await (await import("../agents/pairing.ts")).tryAnswer(agent, item.body);
    return;
  }
  // A locked iPhone can hand back a row without its keys.
  if (!agent.keys?.toApp) throw new Error("The agent’s keys could not be read.");
  const verified = await verify(agent, agent.keys, item).catch(() => {
    throw new Unreadable();
  });
  return write(async (tx) => {
    if (!(await getAgent(tx, agentId))) return;
    if (await markSeen(tx, [agentId, item.id, verified.hash])) return verified.apply(tx);
    await repeatDecision(tx, { agentId, id: item.id, hash: verified.hash });
  });
}

/** Throws if the message cannot be opened, or its handler refuses it. */
async function verify(agent: Agent, keys: ChannelKeys, item: Item): Promise<{ hash: string; apply: Apply }> {
  if (fields(item.body).type === "constitution_check") {
    const incoming = await describe(agent, item, utf8(JSON.stringify(item.body)));
    return { hash: `plain ${incoming.hash}`, apply: receivePlainCheck(incoming) };
  }
  const address = { channelId: agent.id, thread: DEFAULT_THREAD, id: item.id };
  const incoming = await describe(agent, item, await open(keys, address, item.body));
  const { type } = incoming.message;
  const handlers = featuresFor(agent).find((feature) =>
    Object.hasOwn(feature.handlers ?? {}, type),
  )?.handlers;
  const apply = await handlers?.[type]?.(incoming);
  return {
    hash: incoming.hash,
    async apply(tx) {
      await markHeard(tx, incoming);
      return apply?.(tx);
    },
  };
}

async function describe(agent: Agent, item: Item, bytes: Bytes): Promise<Incoming> {
  const message = fields(JSON.parse(fromUtf8(bytes)));
  const now = Date.now();
  return {
    agent,
    id: item.id,
    message: { ...message, type: text(message.type) },
    bytes,
    hash: toBase64(await sha256(bytes)),
    sentAt: (lifeSeconds) => now - Math.max(0, lifeSeconds - item.expiresIn) * 1000,
  };
}
