import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeChannel, loggedOutcomes, storedRequests } from "../testing/relay.ts";
import { receive } from "../inbox/inbox.ts";
import { enqueue, flush } from "../inbox/outbox.ts";
import { write } from "../storage/db.ts";
import { decide } from "./check.ts";
import { setAllowPlain } from "./plain.ts";
import { sweepRequests } from "./store.ts";

async function asked(more = {}, expiresIn?: number) {
  const relay = await FakeChannel.start();
  await relay.ask("r1", more, expiresIn);
  await receive(relay.agent, 0);
  return { relay, request: (await storedRequests())[0] };
}

test("of two answers at once, one is committed", async () => {
  const { relay, request } = await asked();
  const [first, second] = await Promise.allSettled([
    decide(request, "denied", { note: "No" }),
    decide(request, "approved"),
  ]);
  assert.equal(first.status, "fulfilled");
  assert.match(second.reason.message, /already denied/);
  await flush(relay.agent.id);
  assert.deepEqual(
    relay.pushed.map(({ thread, id }) => [thread, id]),
    [["r1", "decision"]],
  );
  assert.deepEqual(JSON.parse(await relay.open(relay.pushed[0])), {
    type: "constitution_response",
    requestId: "r1",
    requestHash: request.hash,
    decision: "denied",
    note: "No",
  });
});

test("a request that comes again gets the same bytes again", async () => {
  const { relay, request } = await asked();
  await decide(request, "approved");
  await flush(relay.agent.id);
  await relay.ask("r1");
  await receive(relay.agent, 0);
  await flush(relay.agent.id);
  assert.equal(await relay.open(relay.pushed[1]), await relay.open(relay.pushed[0]));
  assert.deepEqual(await loggedOutcomes(), ["approved"]);
});

test("other bytes under a request's id change nothing", async () => {
  const { relay, request } = await asked();
  await relay.ask("r1", { command: "something else" });
  await receive(relay.agent, 0);
  assert.deepEqual(await storedRequests(), [request]);
});

test("a plan is queued around its decision, or not at all", async () => {
  const { relay, request } = await asked();
  const send = (id) => (tx) =>
    enqueue(tx, relay.agent.id, { thread: "t", id, message: { type: "x" }, lifeSeconds: 60 });
  const plan = { before: send("policy"), after: send("changed") };
  await decide(request, "approved", { plan });
  await assert.rejects(decide(request, "approved", { plan }));
  await flush(relay.agent.id);
  assert.deepEqual(
    relay.pushed.map(({ id }) => id),
    ["policy", "decision", "changed"],
  );
});

test("a request's time is counted from its age on the relay, never from the agent's clock", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const { request } = await asked({ createdAt: 5, waitSeconds: 60 }, 1780);
  assert.deepEqual([request.waitsUntil, request.expiresAt], [1e12 + 40_000, 1e12 + 1_780_000]);
  assert.equal((await asked({}, 999_999)).request.expiresAt, 1e12 + 1_800_000);
});

test("an expired request cannot be answered, is logged once, and is not revived by a replay", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const { relay, request } = await asked();
  t.mock.timers.tick(1_800_000);
  await assert.rejects(decide(request, "approved"), /no longer waiting/);
  await write(sweepRequests);
  t.mock.timers.tick(2 * 86_400_000);
  await write(sweepRequests);
  await relay.ask("r1");
  await receive(relay.agent, 0);
  assert.deepEqual(await storedRequests(), []);
  assert.deepEqual(await loggedOutcomes(), ["expired"]);
});

test("a withdrawal counts even when it overtakes its request", async () => {
  const relay = await FakeChannel.start();
  await relay.send("status.1", {
    type: "request_status",
    requestId: "r1",
    state: "withdrawn",
    why: "granted",
  });
  await relay.send("status.2", {
    type: "request_status",
    requestId: "r1",
    state: "waiting",
    waitSeconds: 60,
  });
  await relay.ask("r1");
  assert.deepEqual((await receive(relay.agent, 0)).notices, []);
  assert.deepEqual(await loggedOutcomes(), ["withdrawn"]);
});

test("asking again extends the wait", async () => {
  const { relay, request } = await asked({ waitSeconds: 1 });
  await relay.send("status.1", {
    type: "request_status",
    requestId: "r1",
    state: "waiting",
    waitSeconds: 600,
  });
  await receive(relay.agent, 0);
  assert.ok((await storedRequests())[0].waitsUntil >= request.waitsUntil + 599_000);
});

const plain = { type: "constitution_check", requestId: "r1", actionDescription: "From curl" };

test("an unencrypted request is held until allowed, and cannot pose as a sealed one", async () => {
  const relay = await FakeChannel.start();
  relay.put("r1", { ...plain, source: "gate", command: "ls", grantOffers: [{ label: "All", cover: {} }] });
  await relay.ask("r1");
  await receive(relay.agent, 0);
  const [held, sealed] = await storedRequests();
  assert.deepEqual([held.state, sealed.state, sealed.title], ["held", "waiting", "Do r1"]);
  assert.deepEqual([held.body.source, held.body.command, held.body.grantOffers], ["check", "", []]);
  await assert.rejects(decide(held, "approved"));

  await write((tx) => setAllowPlain(tx, relay.agent, true));
  await decide(held, "approved");
  await flush(relay.agent.id);
  assert.equal(relay.pushed[0].thread, "default");
  assert.deepEqual(relay.pushed[0].body, {
    type: "constitution_response",
    requestId: "r1",
    decision: "approved",
  });
});

test("blocking unencrypted requests drops those that are there, and later ones", async () => {
  const relay = await FakeChannel.start({ allowPlain: true });
  relay.put("a", plain);
  await receive(relay.agent, 0);
  await write((tx) => setAllowPlain(tx, relay.agent, false));
  relay.put("b", plain);
  await receive(relay.agent, 0);
  assert.deepEqual(
    (await storedRequests()).map(({ state }) => state),
    ["withdrawn"],
  );
});
