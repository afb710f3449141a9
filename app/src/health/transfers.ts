// Filtered health data waits here, and is sent again, until the agent confirms it. So does a withdrawal.
import type { Handler } from "../features/feature.ts";
import { enqueue, unsent } from "../inbox/outbox.ts";
import { type Bytes, toBase64 } from "../protocol/bytes.ts";
import { fields, list, number, text } from "../protocol/json.ts";
import { getAgent, isConnected } from "../storage/agents.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { release } from "./filter/memory.ts";
import type { Selection } from "./filter/selection.ts";
import metrics from "./metrics.json" with { type: "json" };

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
/** How long the relay keeps a message. */
const LIFE_MS = 7 * DAY;
/** Longer than the agent's slowest heartbeat. It doubles with each resend, up to a day. */
const FIRST_RESEND_MS = 45 * MINUTE;

/** What the agent says that it stored. */
export interface Answer {
  at: number;
  error: string;
  days: number;
  first: string;
  last: string;
  /** Days with data, by metric. */
  metrics: Record<string, number>;
  warnings: string[];
}

export interface Transfer {
  id: string;
  /** When it was shared, but always above the one before. */
  sequence: number;
  selection: Selection;
  records: number;
  undated: number;
  parts: number;
  /** The parts handed to the outbox in this round. */
  queued: number;
  rounds: number;
  /** When the next round starts, once this one is over. */
  resendAt: number;
  /** The owner stopped it. Each of its parts is now a recall, which replaces the data on the relay. */
  stoppedAt?: number;
  /** It asks the agent to forget the selection's metrics, or with none everything. */
  withdrawal?: boolean;
  answer?: Answer;
}

const transfers = records<Transfer>("health-transfer");
const parts = records<Bytes>("health-part");

/** Lists an agent's transfers, newest first. */
export async function listTransfers(tx: ReadTx, agentId: string): Promise<Transfer[]> {
  return (await transfers.list(tx, agentId))
    .map(({ value }) => value)
    .toSorted((a, b) => b.sequence - a.sequence);
}

/** "Steps, Weight". */
export const labelsOf = (keys: string[]) =>
  metrics
    .filter(({ key }) => keys.includes(key))
    .map(({ label }) => label)
    .join(", ");

function log(tx: Tx, agent: Agent, { selection, withdrawal }: Transfer, outcome: string, note = "") {
  const days = selection.from ? `from ${selection.from}` : "all days";
  return appendLog(tx, agent, {
    kind: "health",
    outcome,
    title: withdrawal ? "Withdrawal of health data" : "Health data",
    detail: `${labelsOf(selection.metrics) || "Everything"}; ${days}. ${note}`.trim(),
  });
}

type Contents = Pick<Transfer, "id" | "selection" | "records" | "undated" | "parts" | "withdrawal">;

/** Queues a transfer. The parts of a share must be stored by then. */
export async function beginTransfer(tx: Tx, agent: Agent, contents: Contents, now: number): Promise<void> {
  const [previous] = await listTransfers(tx, agent.id);
  const sequence = Math.max(now, (previous?.sequence ?? 0) + 1);
  const transfer = { ...contents, sequence, queued: 0, rounds: 0, resendAt: 0 };
  await transfers.put(tx, agent.id, transfer.id, transfer);
  await log(tx, agent, transfer, "queued");
}

export const putPart = (tx: Tx, agentId: string, id: string, part: number, bytes: Bytes) =>
  parts.put(tx, agentId, `${id}.${part}`, bytes);

/** Asks the agent to forget some metrics, or with none everything. A share of them that still waits is stopped. */
export async function withdraw(tx: Tx, agent: Agent, keys: string[], now = Date.now()) {
  for (const { id, selection, withdrawal } of await listTransfers(tx, agent.id)) {
    const affected = keys.length === 0 || selection.metrics.some((key) => keys.includes(key));
    if (affected && !withdrawal) await stopSending(tx, agent, id, now);
  }
  const selection = { metrics: keys, from: "" };
  const id = crypto.randomUUID();
  await beginTransfer(tx, agent, { id, selection, records: 0, undated: 0, parts: 1, withdrawal: true }, now);
}

/** Lists the transfers that have a part to send: those that were stopped, then the oldest first. */
export async function due(tx: ReadTx, now: number): Promise<{ agentId: string; value: Transfer }[]> {
  const ready = [];
  for (const stored of await transfers.list(tx)) {
    const { answer, queued, parts: count, resendAt, stoppedAt } = stored.value;
    const idle = stoppedAt ? queued === count : answer || (queued === count && now < resendAt);
    if (idle) continue;
    const agent = await getAgent(tx, stored.agentId);
    if (agent && isConnected(agent)) ready.push(stored);
  }
  const rank = ({ stoppedAt, sequence }: Transfer) => (stoppedAt ? 0 : sequence);
  return ready.toSorted((a, b) => rank(a.value) - rank(b.value));
}

/** Whether an agent's outbox can take a part. It sends in order, and an approval must not wait behind megabytes. */
export const hasRoom = async (tx: ReadTx, agentId: string) => (await unsent(tx, agentId)).length === 0;

/** Queues the next part for each agent that has room. */
export async function queueNext(tx: Tx, now: number): Promise<void> {
  for (const { agentId, value: transfer } of await due(tx, now)) {
    if (await hasRoom(tx, agentId)) await queuePart(tx, agentId, transfer, now);
  }
}

async function queuePart(tx: Tx, agentId: string, transfer: Transfer, now: number) {
  const part = transfer.queued % transfer.parts;
  const message = await messageOf(tx, agentId, transfer, part);
  const id = `${transfer.id}.${part}`;
  await enqueue(tx, agentId, { thread: "health", id, message, lifeSeconds: LIFE_MS / 1000 });
  transfer.queued = part + 1;
  if (transfer.queued === transfer.parts) {
    transfer.resendAt = now + Math.min(FIRST_RESEND_MS * 2 ** transfer.rounds++, DAY);
  }
  await transfers.put(tx, agentId, transfer.id, transfer);
}

async function messageOf(tx: ReadTx, agentId: string, transfer: Transfer, part: number) {
  const { id, sequence, selection } = transfer;
  if (transfer.stoppedAt) return { type: "health_recall", transfer: id };
  if (transfer.withdrawal)
    return { type: "health_forget", transfer: id, sequence, metrics: selection.metrics };
  const bytes = (await parts.get(tx, agentId, `${id}.${part}`))!;
  const data = toBase64(bytes);
  release(bytes);
  return {
    type: "health_sync",
    transfer: id,
    sequence,
    part,
    parts: transfer.parts,
    from: selection.from,
    data,
  };
}

export async function sendAgain(tx: Tx, agentId: string, id: string): Promise<void> {
  const transfer = await transfers.get(tx, agentId, id);
  if (transfer && !transfer.answer && !transfer.stoppedAt)
    await transfers.put(tx, agentId, id, { ...transfer, queued: 0 });
}

/** Drops a share's data from this phone, and recalls the parts that may have reached the relay. */
export async function stopSending(tx: Tx, agent: Agent, id: string, now = Date.now()): Promise<void> {
  const transfer = await transfers.get(tx, agent.id, id);
  if (!transfer || transfer.answer || transfer.stoppedAt) return;
  await dropParts(tx, agent.id, transfer);
  await log(tx, agent, transfer, "stopped");
  const reached = transfer.rounds > 0 ? transfer.parts : transfer.queued;
  const stopped = { ...transfer, stoppedAt: now, parts: reached, queued: 0 };
  await transfers.put(tx, agent.id, id, stopped);
  // With one part gone the rest is of no use, so that one does not wait for its turn.
  if (reached > 0) await queuePart(tx, agent.id, stopped, now);
}

export async function dropParts(
  tx: Tx,
  agentId: string,
  { id, parts: count }: Pick<Transfer, "id" | "parts">,
) {
  await Promise.all(Array.from({ length: count }, (_, i) => parts.delete(tx, agentId, `${id}.${i}`)));
  for (const item of await unsent(tx, agentId)) {
    if (item.id.startsWith(`${id}.`)) await tx.objectStore("outbox").delete(item.seq!);
  }
}

/** Handles health_ack. It returns no notice, so it never notifies. */
export const onAck: Handler = ({ agent, message }) => {
  const short = (value: unknown) => text(value).slice(0, 500);
  const answer: Answer = {
    at: Date.now(),
    error: short(message.error),
    days: number(message.days),
    first: short(message.first),
    last: short(message.last),
    metrics: Object.fromEntries(metrics.map(({ key }) => [key, number(fields(message.metrics)[key])])),
    warnings: list(message.warnings).slice(0, 25).map(short),
  };
  return async (tx) => {
    const transfer = await transfers.get(tx, agent.id, text(message.transfer));
    if (!transfer || transfer.answer) return;
    await logAnswer(tx, agent, transfer, answer);
    // Recalls go on until each part is replaced.
    if (!transfer.stoppedAt) await dropParts(tx, agent.id, transfer);
    await transfers.put(tx, agent.id, transfer.id, { ...transfer, answer });
    await prune(tx, agent.id, answer.at);
  };
};

async function logAnswer(tx: Tx, agent: Agent, transfer: Transfer, { error, days }: Answer) {
  if (error) {
    if (!transfer.stoppedAt) await log(tx, agent, transfer, "refused", error);
  } else if (transfer.withdrawal) {
    await log(tx, agent, transfer, "removed");
  } else {
    const late = transfer.stoppedAt ? " The agent had collected it before it was stopped." : "";
    await log(tx, agent, transfer, "shared", `Days that arrived: ${days}.${late}`);
  }
}

/** Keeps what may still be answered, the newest answer, and any that came within the hour with something to say. */
async function prune(tx: Tx, agentId: string, now: number) {
  const all = await listTransfers(tx, agentId);
  const newest = all.find(({ answer }) => answer);
  for (const { id, answer, stoppedAt, queued, parts: count } of all) {
    if (id === newest?.id || (stoppedAt && queued < count)) continue;
    const noteworthy = answer && (stoppedAt ? !answer.error : answer.error || answer.warnings.length > 0);
    const over = answer
      ? !noteworthy || now - answer.at >= 60 * MINUTE
      : stoppedAt && now - stoppedAt > LIFE_MS;
    if (over) await transfers.delete(tx, agentId, id);
  }
}
