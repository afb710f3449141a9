import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeChannel, loggedOutcomes, storedRequests } from "../testing/relay.ts";
import { forget } from "../agents/lifecycle.ts";
import { getAgent } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { addAgent } from "../testing/storage.ts";
import { receive } from "./inbox.ts";
import { pruneSeen } from "./seen.ts";

test("a request is stored, logged, announced and then acked", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  const { notices } = await receive(relay.agent, 0);
  assert.deepEqual(
    notices.map(({ title, body }) => [title, body]),
    [["laptop is asking", "Do r1"]],
  );
  assert.deepEqual(await loggedOutcomes(), ["asked"]);
  assert.deepEqual(relay.mailbox, []);
});

test("requests that come together are taken oldest first", async () => {
  const channel = await FakeChannel.start();
  for (const left of [1700, 1500, 1600]) await channel.ask(`r${left}`, {}, left);
  assert.deepEqual(
    (await receive(channel.agent, 0)).notices.map(({ body }) => body),
    ["Do r1500", "Do r1600", "Do r1700"],
  );
});

test("a lost ack, and two readers at once, make no second card", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  relay.interfere = (route) => (route === "ack" ? Response.error() : undefined);
  await assert.rejects(receive(relay.agent, 0));
  relay.interfere = () => {};
  await relay.ask("r2");
  await Promise.all([receive(relay.agent, 0), receive(relay.agent, 0)]);
  assert.deepEqual(await loggedOutcomes(), ["asked", "asked"]);
  assert.deepEqual(relay.mailbox, []);
});

test("a message stays on the relay when it cannot be stored, and holds up no other", async (t) => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  await relay.ask("r2");
  t.mock.method(IDBObjectStore.prototype, "put").mock.mockImplementationOnce(() => {
    throw new DOMException("full", "QuotaExceededError");
  });
  await assert.rejects(receive(relay.agent, 0), /full/);
  assert.deepEqual(
    relay.mailbox.map(({ id }) => id),
    ["r1"],
  );
  await receive(relay.agent, 0);
  assert.equal((await storedRequests()).length, 2);
});

test("what cannot be opened or understood is acked at its second failure, and does nothing", async () => {
  const relay = await FakeChannel.start();
  (await relay.ask("moved")).id = "elsewhere";
  relay.put("junk", { v: 1, nonce: "!", sealed: 7 });
  relay.put("null", null);
  relay.put("bare", { type: "agent_goodbye" });
  await relay.send("list", [1]);
  await relay.send("future", { type: "from_the_future" });
  await relay.send("inherited", { type: "constructor" });
  await relay.send("mismatch", { type: "constitution_check", requestId: "other" });
  await receive(relay.agent, 0);
  assert.deepEqual(
    relay.mailbox.map(({ id }) => id),
    ["elsewhere", "junk", "null", "bare", "mismatch"],
  );
  await receive(relay.agent, 0);
  assert.deepEqual(await loggedOutcomes(), []);
  assert.deepEqual(relay.mailbox, []);
});

test("the first sealed message completes a pairing, under a name that is clean and its own", async () => {
  const relay = await FakeChannel.start({ state: "confirming", name: "New agent", pairedAt: undefined });
  await addAgent({ name: "laptop" });
  await relay.send("hello", { type: "agent_hello", name: "lap\u200btop\n", version: "1.2" });
  await receive(relay.agent, 0);
  const agent = await read((tx) => getAgent(tx, relay.agent.id));
  assert.deepEqual([agent.state, agent.name, agent.version], ["paired", "laptop 2", "1.2"]);
});

test("a goodbye ends the pairing and its requests, and tells the owner", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  await relay.send("goodbye", { type: "agent_goodbye" });
  await relay.ask("r2");
  const { notices } = await receive(relay.agent, 0);
  assert.equal(notices.at(-1).title, "laptop was unpaired");
  assert.deepEqual(await loggedOutcomes(), ["withdrawn", "revoked"]);
});

test("removing an agent leaves nothing of it but the log and its profile", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  await relay.send("status.1", { type: "request_status", requestId: "r9", state: "withdrawn" });
  await receive(relay.agent, 0);
  await write((tx) => forget(tx, relay.agent.id));
  for (const store of ["agents", "requests", "seen", "outbox", "records"]) {
    const rest = await read((tx) => tx.objectStore(store).getAllKeys());
    assert.ok(
      !JSON.stringify(rest.filter((key) => key[0] !== "former-agent")).includes(relay.agent.id),
      store,
    );
  }
  assert.deepEqual(await loggedOutcomes(), ["withdrawn", "removed"]);
});

test("a message that is damaged on the way, in two different ways, is not lost", async () => {
  const relay = await FakeChannel.start();
  const item = await relay.ask("r1");
  for (const damage of [{ id: "r0" }, { body: { ...item.body, v: 0 } }, { expiresIn: undefined }]) {
    relay.interfere = (route) => (route === "pull" ? Response.json([{ ...item, ...damage }]) : undefined);
    await receive(relay.agent, 0).catch((error) => assert.match(error.message, /damaged/));
  }
  relay.interfere = () => {};
  await receive(relay.agent, 0);
  assert.deepEqual(
    (await storedRequests()).map(({ state }) => state),
    ["waiting"],
  );
});

test("keys that cannot be read leave every message on the relay", async () => {
  const relay = await FakeChannel.start({ keys: { toApp: null } });
  await relay.ask("r1");
  for (let i = 0; i < 3; i++) await assert.rejects(receive(relay.agent, 0), /keys could not be read/);
  assert.equal(relay.mailbox.length, 1);
});

test("heartbeats are not remembered, and other messages for a month", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const relay = await FakeChannel.start();
  await write(async (tx) => {
    for (const id of ["pulse", "old"]) await tx.objectStore("seen").put(true, [relay.agent.id, id, "hash"]);
  });
  await relay.send("pulse", { type: "heartbeat" });
  await relay.ask("r1");
  await receive(relay.agent, 0);
  const after = async (days) => {
    t.mock.timers.tick(days * 86_400_000);
    await write(pruneSeen);
    return (await read((tx) => tx.objectStore("seen").getAllKeys())).map(([, id]) => id);
  };
  assert.deepEqual([await after(29), await after(2), await after(29)], [["old", "r1"], ["old"], []]);
});
