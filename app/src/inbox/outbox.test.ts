import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeChannel } from "../testing/relay.ts";
import { MAX_MESSAGE } from "../protocol/envelope.ts";
import { read, write } from "../storage/db.ts";
import { enqueue, flush, unsent } from "./outbox.ts";

const queue = (relay: FakeChannel, id: string, lifeSeconds = 60, text = "") =>
  write((tx) => enqueue(tx, relay.agent.id, { thread: "t", id, message: { type: "x", text }, lifeSeconds }));

const pushedIds = (relay: FakeChannel) => relay.pushed.map(({ id }) => id);

test("messages leave once and in order, through failures and with two senders", async () => {
  const relay = await FakeChannel.start();
  for (const id of ["c", "a", "b"]) await queue(relay, id);
  for (const status of [429, 503, 403]) {
    relay.interfere = () =>
      relay.pushed.length === 1 ? Response.json({ error: "no" }, { status }) : undefined;
    await assert.rejects(flush(relay.agent.id));
    assert.deepEqual(pushedIds(relay), ["c"]);
  }
  relay.interfere = () => {};
  await Promise.all([flush(relay.agent.id), flush(relay.agent.id)]);
  assert.deepEqual(pushedIds(relay), ["c", "a", "b"]);
});

test("a message that the relay will never take does not block the next", async () => {
  const relay = await FakeChannel.start();
  await queue(relay, "refused");
  await queue(relay, "next");
  const answers = [Response.json({ error: "too_large" }, { status: 413 })];
  relay.interfere = () => answers.pop();
  await flush(relay.agent.id);
  assert.deepEqual(pushedIds(relay), ["next"]);
});

test("a captive portal's page is not taken for delivery", async () => {
  const relay = await FakeChannel.start();
  await queue(relay, "a");
  for (const page of ["<html>Sign in</html>", ""]) {
    relay.interfere = () => new Response(page);
    await assert.rejects(flush(relay.agent.id), /did not answer like a relay/);
  }
  assert.equal((await read((tx) => unsent(tx, relay.agent.id))).length, 1);
});

test("time in the outbox counts against a message's life", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const relay = await FakeChannel.start();
  await queue(relay, "short", 30);
  await queue(relay, "long", 100);
  t.mock.timers.tick(40_000);
  await flush(relay.agent.id);
  assert.deepEqual(
    relay.pushed.map(({ id, ttl }) => [id, ttl]),
    [["long", 60]],
  );
});

test("the largest message fits the relay's limit, and a larger one is refused", async () => {
  const relay = await FakeChannel.start();
  const room = MAX_MESSAGE - JSON.stringify({ type: "x", text: "" }).length;
  await assert.rejects(queue(relay, "over", 60, "a".repeat(room + 1)), /196 KB/);
  await queue(relay, "full", 60, "a".repeat(room));
  await flush(relay.agent.id);
  assert.ok(JSON.stringify(relay.pushed[0].body).length <= 256 * 1024);
});

test("a message past the relay's daily budget lets the next one by, and goes when the budget is back", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const relay = await FakeChannel.start();
  await queue(relay, "large", 7200);
  await queue(relay, "small");
  const answers = [
    Response.json({ error: "daily_limit" }, { status: 429, headers: { "Retry-After": "3600" } }),
  ];
  relay.interfere = () => answers.pop();
  await flush(relay.agent.id);
  assert.deepEqual(pushedIds(relay), ["small"]);
  t.mock.timers.tick(3_600_000);
  await flush(relay.agent.id);
  assert.deepEqual(pushedIds(relay), ["small", "large"]);
});
