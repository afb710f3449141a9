import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { receive } from "../inbox/inbox.ts";
import { flush, unsent } from "../inbox/outbox.ts";
import { type Check, decide } from "../requests/check.ts";
import { read, write } from "../storage/db.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import { FakeChannel, loggedOutcomes, storedRequests } from "../testing/relay.ts";
import { template } from "./catalog.ts";
import { editsFromCard, switchesOnOffer } from "./exceptions.ts";
import { acceptOffer, getOffer } from "./offer.ts";
import { MAX_DESCRIPTION, parseRule } from "./rule.ts";
import { addRules, deleteRule, MAX_RULES, noteSwitchesShown, queueEdits, saveRule } from "./edit.ts";
import { setAtDesk, setAway, setPaused, setSectionOnly } from "./switches.ts";
import { rules } from "./feature.ts";
import { addGrant, MAX_GRANTS, offersOf, revokeGrant } from "./grants.ts";
import { getPolicy, listRules, liveGrants, noteHeld, publish, tellWaiting } from "./policy.ts";

const rule = (title: string, more = {}) => parseRule({ title, ...more });
const queued = async ({ id }: Agent) =>
  (await read((tx) => unsent(tx, id))).map((m) => `${m.thread}/${m.id}`);
const lastPolicy = async ({ id }: Agent) =>
  JSON.parse((await read((tx) => unsent(tx, id))).findLast(({ thread }) => thread === "policy")!.json);

const offer = { label: "In /srv", cover: { kind: "directory", directiveId: "d", directory: "/srv" } };

async function asked(channel: FakeChannel, id: string, more = {}, expiresIn?: number) {
  const directives = [{ id: "d", title: "Deleting" }];
  await channel.ask(id, { grantOffers: [offer], createdAt: 12_345, directives, ...more }, expiresIn);
  await receive(channel.agent, 0);
  return (await storedRequests()).find((request) => request.id === id) as StoredRequest<Check>;
}

const grant = (agent: Agent, request: StoredRequest<Check>, seconds = 600) =>
  decide(request, "approved", {
    plan: {
      before: (tx) => addGrant(tx, agent, request, request.body.grantOffers[0]!, seconds),
      after: (tx) => tellWaiting(tx, agent.id),
    },
  });

test("a new agent is sent a first policy, even an empty one", async () => {
  const channel = await FakeChannel.start({ state: "confirming", pairedAt: undefined });
  await channel.send("hello", { type: "agent_hello" });
  await receive(channel.agent, 0);
  const { version, rules: sent } = await lastPolicy(channel.agent);
  assert.deepEqual([version, sent], [1, []]);
});

test("each change is one version and one line of the log", async () => {
  const { agent } = await FakeChannel.start();
  const first = rule("First");
  await write((tx) => saveRule(tx, agent, undefined, first));
  await write((tx) => saveRule(tx, agent, first, first));
  await write((tx) => saveRule(tx, agent, first, { ...first, enabled: false }));
  await write((tx) => deleteRule(tx, agent, first.id));
  assert.deepEqual(await queued(agent), ["policy/policy.1", "policy/policy.2", "policy/policy.3"]);
  assert.deepEqual(await loggedOutcomes(), ["added", "disabled", "deleted"]);
});

test("a repeated title, or an edit of what has since changed, is refused", async () => {
  const { agent } = await FakeChannel.start();
  const first = rule("First");
  await write((tx) => addRules(tx, agent, [first]));
  await assert.rejects(
    write((tx) => saveRule(tx, agent, undefined, rule("FIRST"))),
    /already has/,
  );
  await write((tx) => saveRule(tx, agent, first, { ...first, effects: ["delete"] }));
  await assert.rejects(
    write((tx) => saveRule(tx, agent, first, { ...first, category: "data" })),
    /another window/,
  );
});

test("a grant goes out before its approval, and then the other requests are told", async () => {
  const channel = await FakeChannel.start();
  const request = await asked(channel, "one");
  await asked(channel, "two");
  await grant(channel.agent, request);
  assert.deepEqual(await queued(channel.agent), ["policy/policy.1", "one/decision", "two/policy.1"]);
  const [{ id, ...sent }] = (await lastPolicy(channel.agent)).grants;
  assert.deepEqual(sent, { cover: offer.cover, from: 12_345, seconds: 600 });

  await assert.rejects(grant(channel.agent, request), /already approved/);
  assert.equal((await lastPolicy(channel.agent)).version, 1);

  await write((tx) => revokeGrant(tx, channel.agent, id));
  assert.deepEqual((await lastPolicy(channel.agent)).grants, []);
  await channel.send("use.1", { type: "grant_use", grantId: id, summary: "rm /srv/a" });
  await receive(channel.agent, 0);
  const use = (await read((tx) => tx.objectStore("log").getAll())).at(-1)!;
  assert.deepEqual([use.outcome, use.title, use.directives], ["used", "rm /srv/a", ["Deleting"]]);
});

test("a request that crossed a new policy on the way is told of it", async () => {
  const channel = await FakeChannel.start();
  await write((tx) => setPaused(tx, channel.agent, true));
  await flush(channel.agent.id);
  await asked(channel, "crossed");
  await write((tx) => noteHeld(tx, channel.agent.id, 1, Date.now()));
  await asked(channel, "after");
  assert.deepEqual(await queued(channel.agent), ["crossed/policy.1"]);
});

test("a grant counts from its request", async () => {
  const channel = await FakeChannel.start();
  const request = await asked(channel, "old", {}, 1800 - 900);
  await assert.rejects(grant(channel.agent, request, 600), /already passed/);
  await grant(channel.agent, request, 3600);
  const policy = await read((tx) => getPolicy(tx, channel.agent.id));
  assert.equal(liveGrants(policy, Date.now() + 40 * 60_000).length, 1);
  assert.equal(liveGrants(policy, Date.now() + 46 * 60_000).length, 0);
});

test("an offer that would spoil the policy is not made", async () => {
  const covers = [{}, { kind: 1 }, { kind: "directory", directory: "x".repeat(2000) }];
  const request = await asked(await FakeChannel.start(), "odd", {
    grantOffers: covers.map((cover) => ({ cover })),
  });
  assert.deepEqual(offersOf(request), []);
});

test("with the most rules and grants, an agent can still be paused", async () => {
  const channel = await FakeChannel.start();
  const { agent } = channel;
  const many = (n: number, length: number) =>
    Array.from({ length: n }, (_, i) => rule(`Rule ${i}`, { description: "x".repeat(length) }));
  for (const over of [many(MAX_RULES + 1, 0), many(50, MAX_DESCRIPTION)]) {
    await assert.rejects(
      write((tx) => addRules(tx, agent, over)),
      /at most 100 rules, and 100 KB/,
    );
  }
  await write((tx) => addRules(tx, agent, many(MAX_RULES, 810)));
  const large = { label: "", cover: { kind: "directory", directory: "x".repeat(1460) } };
  const request = await asked(channel, "large");
  for (let i = 0; i < MAX_GRANTS; i++) await write((tx) => addGrant(tx, agent, request, large, 600));
  await assert.rejects(grant(agent, request), /at most 50 grants/);
  await write((tx) => setPaused(tx, agent, true));
  assert.equal((await lastPolicy(agent)).paused, true);
});

test("a policy that stays unconfirmed is renewed before the relay drops it", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const { agent } = await FakeChannel.start();
  await write((tx) => setPaused(tx, agent, true));
  await flush(agent.id);
  await rules.onResume!();
  assert.deepEqual(await queued(agent), []);
  t.mock.timers.tick(2 * 86_400_000);
  await rules.onResume!();
  await rules.onResume!();
  assert.deepEqual(await queued(agent), ["policy/policy.1"]);
});

const deleting = { ...template("deleting-files"), id: "d" };
const logged = () => read((tx) => tx.objectStore("log").getAll());

test("a grant dies with its rule, and does not come back with it", async () => {
  for (const takeAway of [
    (tx, agent) => deleteRule(tx, agent, "d"),
    (tx, agent) => saveRule(tx, agent, deleting, { ...deleting, enabled: false }),
  ]) {
    const channel = await FakeChannel.start();
    const { agent } = channel;
    await write((tx) => addRules(tx, agent, [deleting]));
    await grant(agent, await asked(channel, "before"));
    const late = await asked(channel, "late");
    await write((tx) => addRules(tx, agent, [rule("Another")]));
    assert.equal((await lastPolicy(agent)).grants.length, 1);
    await write((tx) => takeAway(tx, agent));
    assert.deepEqual((await lastPolicy(agent)).grants, []);
    await grant(agent, late);
    await write((tx) => deleteRule(tx, agent, "d"));
    await write((tx) => addRules(tx, agent, [deleting]));
    assert.deepEqual((await lastPolicy(agent)).grants, []);
  }
});

test("what has run out leaves the policy, and stays out when the clock is set back", async (t) => {
  const start = Date.now();
  t.mock.timers.enable({ apis: ["Date"], now: start });
  const channel = await FakeChannel.start();
  await grant(channel.agent, await asked(channel, "one"));
  await write((tx) => setAtDesk(tx, channel.agent, 1));
  t.mock.timers.tick(2 * 3600_000);
  await rules.onResume!();
  await rules.onResume!();
  assert.equal((await lastPolicy(channel.agent)).version, 3);
  t.mock.timers.setTime(start);
  await write((tx) => setPaused(tx, channel.agent, true));
  const { grants, deskUntil } = await lastPolicy(channel.agent);
  assert.deepEqual([grants, deskUntil], [[], undefined]);
});

test("a request with a long life is kept that long, and its grant still counts from when it was made", async () => {
  const channel = await FakeChannel.start();
  const request = await asked(channel, "away", { lifeSeconds: 86_400 }, 86_400 - 7200);
  assert.equal(Math.round((request.expiresAt - Date.now()) / 3600_000), 22);
  assert.ok(request.waitsUntil < Date.now());
  await assert.rejects(grant(channel.agent, request, 3600), /already passed/);
});

test("the desk ends at a signed time, and it and Away end each other", async () => {
  const { agent } = await FakeChannel.start();
  await write((tx) => setAway(tx, agent, true));
  await write((tx) => setAtDesk(tx, agent, 10));
  const { deskUntil, away } = await lastPolicy(agent);
  assert.deepEqual([Math.round((deskUntil - Date.now()) / 3600_000), away], [10, false]);
  await assert.rejects(write((tx) => setAtDesk(tx, agent, 13)));
  await write((tx) => setAway(tx, agent, true));
  await write((tx) => setSectionOnly(tx, agent, true));
  const last = await lastPolicy(agent);
  assert.deepEqual([last.deskUntil, last.away, last.sectionOnly], [undefined, true, true]);
});

test("calls that were settled with no card enter the history, and notify nobody", async () => {
  const channel = await FakeChannel.start();
  const named = [
    { id: "k", title: "Never read keys", file: "~/app/.agent-constitution.toml", project: true },
  ];
  const events = ["forbidden", "desk", "repeat", "flood"].map((kind) => ({
    kind,
    summary: "cat key",
    rules: named,
    at: 1,
  }));
  await channel.send("events.1", { type: "gate_events", events: [...events, null], dropped: 3 });
  await receive(channel.agent, 0);
  const entries = await logged();
  assert.deepEqual(
    entries.map(({ outcome }) => outcome),
    ["blocked", "handed", "refused", "refused", "noted", "noted"],
  );
  assert.deepEqual([entries[0].title, entries[0].directives], ["cat key", ["Never read keys"]]);
  assert.match(entries[0].detail, /repository’s rule in ~\/app/);
  assert.ok(entries[0].time > Date.now() - 8 * 86_400_000);
  assert.match(entries[5].title, /^3 more/);
  assert.deepEqual(await storedRequests(), []);
});

test("offered rules keep their ids, and never take the place of a rule that holds something else", async () => {
  const channel = await FakeChannel.start();
  const { agent } = channel;
  const [keys, pushing] = [template("private-keys"), template("push-to-main")];
  await write((tx) => addRules(tx, agent, [keys, { ...pushing, scope: { ...pushing.scope, free: [] } }]));
  const offered = [
    { ...keys, id: "moved-1" },
    { ...pushing, id: "moved-2" },
    { id: "moved-3", title: "Broken", effects: ["read"] },
  ];
  await channel.send("offer", { type: "rules_offer", rules: offered });
  await receive(agent, 0);
  const offer = await read((tx) => getOffer(tx, agent.id));
  assert.deepEqual([offer.unread, (await lastPolicy(agent)).version], [1, 1]);
  await write((tx) => acceptOffer(tx, agent, offer.rules));
  const sent = await lastPolicy(agent);
  assert.deepEqual(
    sent.rules.map(({ id }) => id),
    ["push-to-main", "moved-1", "moved-2"],
  );
  assert.deepEqual(sent.requires, ["effect:read", "never"]);
  assert.equal(await read((tx) => getOffer(tx, agent.id)), undefined);
});

test("always allowing adds every exception that the card offers, or none", async () => {
  const channel = await FakeChannel.start();
  const except = { paths: ["/srv/cache"] };
  const old = rule("Old", { id: "old", effects: ["delete"], scope: { only: ["/srv", "example.com"] } });
  const all = [deleting, old, rule("No", { id: "no", action: "never", effects: ["delete"] })];
  await write((tx) => addRules(tx, channel.agent, all));
  const edits = (...exceptions) => editsFromCard({ exceptions } as Check, all);
  for (const ruleId of ["old", "no", "gone"])
    assert.deepEqual(edits({ ruleId: "d", except }, { ruleId, except }), []);
  assert.deepEqual(edits({ ruleId: "d", except: { branches: ["main"] } }), []);
  await write((tx) => queueEdits(tx, channel.agent, edits({ ruleId: "d", except })));
  assert.deepEqual((await lastPolicy(channel.agent)).rules[0].except, except);
});

test("the newer exceptions are offered for older rules, and never switched on", async () => {
  const { agent } = await FakeChannel.start();
  const old = { ...deleting, scope: { ...deleting.scope, free: ["temporary"] } };
  await write((tx) =>
    addRules(tx, agent, [old, template("social-posts"), rule("No", { action: "never", effects: ["post"] })]),
  );
  await rules.onResume!();
  const offered = async (can: string[]) =>
    switchesOnOffer({ ...agent, can }, await read((tx) => getPolicy(tx, agent.id))).map(({ id }) => id);
  const can = ["free:recoverable", "free:own-repository"];
  assert.deepEqual([await offered(can), await offered([])], [["recoverable"], []]);
  await write((tx) => noteSwitchesShown(tx, agent, ["d"]));
  assert.deepEqual(await offered(can), []);
  assert.deepEqual((await lastPolicy(agent)).rules[0].scope.free, ["temporary"]);
});

test("stored lists are migrated once, when the app opens", async () => {
  const { agent } = await FakeChannel.start();
  const old = rule("Old", { effects: ["delete"], scope: { except: ["~/scratch"] } });
  await write((tx) => publish(tx, agent.id, { directives: [old] }));
  await rules.onResume!();
  await rules.onResume!();
  const { version, rules: sent } = await lastPolicy(agent);
  assert.deepEqual(
    [version, sent[0].except, sent[0].scope.except],
    [2, { paths: ["~/scratch"] }, ["~/scratch"]],
  );
});

test("a policy with typed rules, and an offer, open as they were stored", async () => {
  const { agent } = await FakeChannel.start();
  const stored = JSON.parse(readFileSync(new URL("testdata/v2.json", import.meta.url), "utf8"));
  for (const record of stored)
    await write((tx) => tx.objectStore("records").put({ ...record, agentId: agent.id }));
  const [kept] = await read((tx) => listRules(tx, agent.id));
  assert.deepEqual(parseRule(kept), kept);
  await write((tx) => setPaused(tx, agent, true));
  const { rules: sent, requires, sectionOnly } = await lastPolicy(agent);
  assert.deepEqual(
    [sent[0].only, requires, sectionOnly],
    [{ paths: [".env"] }, ["effect:read", "never"], true],
  );
  assert.equal((await read((tx) => getOffer(tx, agent.id))).rules[0].id, "moved-1");
});
