import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { beforeEach, test } from "node:test";
import { addAgent, resetStorage } from "../testing/storage.ts";
import { enqueue, unsent } from "../inbox/outbox.ts";
import { read, write } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import { PART_SIZE } from "./filter/parts.ts";
import { holdings, onHoldings } from "./holdings.ts";
import { storeShare } from "./staging.ts";
import { listTransfers, onAck, queueNext, stopSending, withdraw } from "./transfers.ts";
import type { Agent } from "../storage/schema.ts";

const MINUTE = 60_000;
let agent: Agent;

beforeEach(async () => {
  resetStorage();
  agent = await addAgent();
});

async function shareParts(count: number, now = 1000) {
  const gzip = new Blob([new Uint8Array(count * PART_SIZE)]);
  const selection = { metrics: ["steps"], from: "2024-03-02" };
  await storeShare(agent, selection, { gzip, kept: { steps: 5 }, undated: 0 }, now);
  return (await read((tx) => listTransfers(tx, agent.id)))[0];
}

/** Plays the outbox until nothing is due, and returns the part numbers sent. */
async function drain(now: number): Promise<number[]> {
  const sent = [];
  for (;;) {
    await write((tx) => queueNext(tx, now));
    const items = await read((tx) => unsent(tx, agent.id));
    if (items.length === 0) return sent;
    assert.deepEqual(
      items.map(({ thread }) => thread),
      ["health"],
    );
    sent.push(JSON.parse(items[0].json).part);
    await write((tx) => tx.objectStore("outbox").clear());
  }
}

async function acknowledge(message: object) {
  return write(await onAck({ agent, message: { type: "health_ack", ...message } }));
}

const storedParts = async () =>
  (await read((tx) => tx.objectStore("records").getAll())).filter(({ feature }) => feature === "health-part")
    .length;

test("parts are sent again, less and less often, until the agent confirms", async () => {
  const { id } = await shareParts(3);
  assert.deepEqual(await drain(0), [0, 1, 2]);
  assert.deepEqual(await drain(44 * MINUTE), []);
  assert.deepEqual(await drain(45 * MINUTE), [0, 1, 2]);
  assert.deepEqual(await drain(134 * MINUTE), []);
  assert.deepEqual(await drain(135 * MINUTE), [0, 1, 2]);

  await acknowledge({ transfer: "another", days: 9 });
  assert.equal(await storedParts(), 3);
  const notice = await acknowledge({ transfer: id, days: 2, metrics: { steps: 2 }, warnings: [7] });
  assert.equal(notice, undefined);
  assert.deepEqual(await drain(1e15), []);
  assert.equal(await storedParts(), 0);
  const [{ answer }] = await read((tx) => listTransfers(tx, agent.id));
  assert.deepEqual([answer.days, answer.metrics.steps], [2, 2]);
});

test("a share is cut into parts that fit a message, and join to the same bytes", async () => {
  const bytes = randomBytes(2 * PART_SIZE + 7);
  await storeShare(agent, { metrics: [], from: "" }, { gzip: new Blob([bytes]), kept: {}, undated: 0 });
  const parts = (await read((tx) => records("health-part").list(tx))).map(({ value }) => value);
  assert.deepEqual(
    parts.map((part) => part.length),
    [PART_SIZE, PART_SIZE, 7],
  );
  assert.deepEqual(Buffer.concat(parts), bytes);
});

test("a share that fails half way leaves nothing on the phone", async () => {
  const whole = new Blob([new Uint8Array(3 * PART_SIZE)]);
  const slice = (start, end) => (start > PART_SIZE ? assert.fail("unreadable") : whole.slice(start, end));
  const filtered = { gzip: { size: whole.size, slice }, kept: {}, undated: 0 };
  await assert.rejects(storeShare(agent, { metrics: [], from: "" }, filtered), /unreadable/);
  assert.deepEqual(await read((tx) => tx.objectStore("records").getAll()), []);
});

test("an approval waits behind one part at most", async () => {
  await shareParts(5);
  await write((tx) => queueNext(tx, 0));
  await write((tx) =>
    enqueue(tx, agent.id, { thread: "r", id: "decision", message: { type: "x" }, lifeSeconds: 60 }),
  );
  await write((tx) => queueNext(tx, 0));
  assert.deepEqual(
    (await read((tx) => unsent(tx, agent.id))).map(({ thread }) => thread),
    ["health", "r"],
  );
});

/** Plays the outbox into a relay, where a message replaces the one with its id. */
async function deliver(relay = new Map<string, string>(), now = 0) {
  for (;;) {
    await write((tx) => queueNext(tx, now));
    const items = await read((tx) => unsent(tx, agent.id));
    if (items.length === 0) return relay;
    for (const { id, type } of items) relay.set(id, type);
    await write((tx) => tx.objectStore("outbox").clear());
  }
}

const history = async () =>
  (await read((tx) => tx.objectStore("log").getAll())).map(({ outcome }) => outcome);

test("stopping replaces each part on the relay, even if the agent answers meanwhile", async () => {
  const { id } = await shareParts(3);
  const relay = await deliver();
  await write((tx) => stopSending(tx, agent, id));
  await acknowledge({ transfer: id, error: "It was stopped." });
  assert.deepEqual([...(await deliver(relay)).values()], Array(3).fill("health_recall"));
  assert.equal((await deliver(undefined, 1e15)).size, 0);
  assert.equal(await storedParts(), 0);
  assert.deepEqual(await history(), ["queued", "stopped"]);
});

test("a share that is stopped offline sends no data, and was never shared", async () => {
  const { id } = await shareParts(2);
  await write((tx) => queueNext(tx, 0));
  await write((tx) => stopSending(tx, agent, id));
  assert.deepEqual([...(await deliver()).values()], ["health_recall"]);
  assert.deepEqual(await history(), ["queued", "stopped"]);
});

test("a share that arrived before it was stopped says so", async () => {
  const { id } = await shareParts(1);
  await deliver();
  await write((tx) => stopSending(tx, agent, id));
  await acknowledge({ transfer: id, days: 30 });
  assert.equal((await read((tx) => listTransfers(tx, agent.id)))[0]!.answer?.days, 30);
  assert.deepEqual(await history(), ["queued", "stopped", "shared"]);
});

test("a withdrawal stops the shares of its metric, and is sent until it is confirmed", async () => {
  await shareParts(1);
  await write((tx) => withdraw(tx, agent, ["weight_kg"]));
  const relay = await deliver();
  assert.deepEqual([...relay.values()], ["health_sync", "health_forget"]);
  await write((tx) => withdraw(tx, agent, ["steps"]));
  assert.deepEqual([...(await deliver(relay)).values()], ["health_recall", "health_forget", "health_forget"]);
  assert.equal((await deliver(undefined, 45 * MINUTE)).size, 2);
  for (const { id, withdrawal } of await read((tx) => listTransfers(tx, agent.id)))
    if (withdrawal) await acknowledge({ transfer: id });
  assert.equal((await deliver(undefined, 1e15)).size, 0);
  assert.deepEqual((await history()).slice(-2), ["removed", "removed"]);
});

test("an older report of what is held does not replace a newer one", async () => {
  for (const [revision, days] of [
    [2, 0],
    [1, 30],
  ]) {
    await write(await onHoldings({ agent, message: { revision, days }, sentAt: () => 0 }));
  }
  assert.equal((await read((tx) => holdings.get(tx, agent.id)))?.days, 0);
});

test("the sequence rises even when the clock is set back", async () => {
  await shareParts(1, 5000);
  assert.equal((await shareParts(1, 10)).sequence, 5001);
});
