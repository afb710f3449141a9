import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { FakeChannel, storedRequests } from "../testing/relay.ts";
import { markRevoked } from "../agents/lifecycle.ts";
import { search } from "../history/search.ts";
import { receive } from "../inbox/inbox.ts";
import { flush } from "../inbox/outbox.ts";
import { write } from "../storage/db.ts";
import { decide } from "./check.ts";
import { outcomeLabel, outcomeOf } from "./outcome.ts";
import { sweepRequests } from "./store.ts";

const STATUSES = {
  used: { state: "used", at: 1 },
  stopped: { state: "stopped", at: 2 },
  "waits-again": { state: "waiting", at: 3, waitSeconds: 60 },
  interrupted: { state: "withdrawn", why: "interrupted" },
  granted: { state: "withdrawn", why: "granted" },
  lapsed: { state: "withdrawn", why: "expired" },
};

/** Plays steps against one request, and returns what the owner is then told. */
async function play(t: TestContext, steps: string, can = ["outcomes"]) {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const relay = await FakeChannel.start({ can });
  const { id } = relay.agent;
  const actions = {
    ask: () => relay.ask("r1", { waitSeconds: 60 }),
    leave: () => relay.ask("r1"),
    approve: async () => decide((await storedRequests())[0], "approved"),
    deny: async () => decide((await storedRequests())[0], "denied"),
    send: () => flush(id),
    expire: async () => t.mock.timers.tick(1_800_000),
    "days-pass": async () => t.mock.timers.tick(3 * 86_400_000),
    unpair: () => write((tx) => markRevoked(tx, id, "")),
  };
  for (const step of steps.split(" ")) {
    const status = { type: "request_status", requestId: "r1", ...STATUSES[step] };
    await (step in actions ? actions[step]() : relay.send(`status.${step}`, status));
    await receive(relay.agent, 0);
    await write(sweepRequests);
  }
  const entries = (await search({}, Infinity)).filter(({ requestId }) => requestId);
  assert.equal(entries.length, 1);
  const [request] = await storedRequests();
  if (request) assert.equal(outcomeLabel(outcomeOf(request)), outcomeLabel(entries[0]));
  return outcomeLabel(entries[0]);
}

for (const [steps, told] of Object.entries({
  "ask approve": "Approved, not sent yet",
  "ask approve send": "Approved, sent",
  "ask approve send used": "Approved, used",
  "ask approve send used stopped interrupted": "Approved, used",
  "ask approve send stopped used": "Approved, used",
  "ask approve used expire send": "Approved, used",
  "ask approve send expire": "Approved, not confirmed",
  "ask approve expire send": "Approved, not confirmed",
  "ask approve send days-pass used": "Approved, used",
  "ask approve unpair": "Approved, not confirmed",
  "ask approve interrupted send": "Approved, not used",
  "ask approve send lapsed": "Approved, not used",
  "ask approve send granted": "Approved, no longer needed",
  "stopped ask approve send": "Approved, not used yet",
  "ask stopped approve send expire": "Approved, not used",
  "ask waits-again stopped approve send": "Approved, sent",
  "leave approve send": "Approved, not used yet",
  "leave approve send used": "Approved, used",
  "ask deny": "Denied, not sent yet",
  "ask deny send used": "Denied",
  "ask interrupted": "Stopped waiting",
  "interrupted waits-again ask": "Stopped waiting",
  "ask lapsed": "Expired",
  "ask used": "Withdrawn",
})) {
  test(`${steps}: ${told}`, async (t) => assert.equal(await play(t, steps), told));
}

test("of an agent that reports nothing, the app says only that the answer was sent", async (t) => {
  assert.equal(await play(t, "ask approve send expire", []), "Approved, sent");
});

test("a card stops counting down when the agent stops waiting, and starts when it waits again", async (t) => {
  await play(t, "ask stopped");
  assert.equal((await storedRequests())[0].waitsUntil, Date.now());
  t.mock.timers.reset();
  await play(t, "ask stopped waits-again");
  assert.equal((await storedRequests())[0].waitsUntil, Date.now() + 60_000);
});

test("the history is filtered by what became of an answer", async (t) => {
  await play(t, "ask approve send used");
  const found = async (result) => (await search({ outcome: "approved", result }, 10)).length;
  assert.deepEqual([await found("used"), await found("unused")], [1, 0]);
});
