import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type TestContext, test } from "node:test";
import { listProfiles } from "../agents/profile.ts";
import { receive } from "../inbox/inbox.ts";
import { flush } from "../inbox/outbox.ts";
import { toBase64, utf8 } from "../protocol/bytes.ts";
import { setPaused } from "../rules/switches.ts";
import { getPolicy, isApplied, liveGrants, publish } from "../rules/policy.ts";
import { can, getAgent } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { FakeChannel, loggedOutcomes } from "../testing/relay.ts";
import { getPresence, isHardened, protection } from "./presence.ts";
import { accept, alertOf, getReview, hasUnreviewedAlert, headline } from "./review.ts";
import { standing } from "./standing.ts";
import { listWarnings } from "./warnings.ts";

const MINUTE = 60_000;
const WEEK_SECONDS = 7 * 24 * 3600;

/** An agent whose clock is `skew` ahead, with policy 1 and one heartbeat behind it. */
async function start(t: TestContext, { skew = 0, first = true } = {}) {
  t.mock.timers.enable({ apis: ["Date"], now: 1_800_000_000_000 });
  const channel = await FakeChannel.start();
  const { agent } = channel;
  await write((tx) => publish(tx, agent.id, {}));
  await flush(agent.id);
  const machine = {
    channel,
    agent,
    skew,
    sequence: 0,
    since: 1,
    version: "1.0.0",
    policyVersion: 1,
    hooks: [{ name: "the hook", ran: true, problems: [] as object[] }],
    files: [
      { name: "~/AGENTS.md", hash: "a", changed: 0 },
      { name: "~/agentcli", hash: "b", changed: 0 },
    ],
    set(name: string, hash: string) {
      this.files = [...this.files.filter((f) => f.name !== name), { name, hash, changed: this.sequence + 1 }];
    },
    async make() {
      const { since, version, files, policyVersion, hooks } = this;
      const manifest = utf8(JSON.stringify({ sequence: ++this.sequence, since, version, files }));
      const mac = new Uint8Array(await crypto.subtle.sign("HMAC", agent.keys!.manifest, manifest));
      const beat = {
        type: "heartbeat",
        sentAt: Date.now() + this.skew,
        intervalSeconds: 1800,
        policyVersion,
        hooks,
      };
      return structuredClone({ ...beat, manifest: toBase64(manifest), mac: toBase64(mac) });
    },
    /** Returns the titles of the notifications. */
    async deliver(beat: object, ageSeconds = 0) {
      await channel.send("pulse", beat, WEEK_SECONDS - ageSeconds);
      return (await receive(agent, 0)).notices.map(({ title }) => title);
    },
    async beat() {
      t.mock.timers.tick(30 * MINUTE);
      return this.deliver(await this.make());
    },
    alert: async () => alertOf(await read((tx) => getReview(tx, agent.id))),
    async changes() {
      return (await this.alert())?.changes.map(({ name, kind }) => `${kind} ${name}`);
    },
    async accept() {
      const shown = (await this.alert())!;
      await write((tx) => accept(tx, agent, shown));
    },
    state: async () => protection(await read((tx) => getPresence(tx, agent.id))),
    policy: () => read((tx) => getPolicy(tx, agent.id)),
  };
  if (first) await machine.beat();
  return machine;
}

test("a day of quiet heartbeats notifies nobody, logs nothing and sends nothing", async (t) => {
  const m = await start(t);
  for (let i = 0; i < 48; i++) assert.deepEqual(await m.beat(), []);
  await flush(m.agent.id);
  assert.deepEqual([await loggedOutcomes(), m.channel.pushed.length, await m.state()], [[], 1, "protected"]);
});

test("an alert lists what was changed, added and removed, notifies once, and ends when accepted", async (t) => {
  const m = await start(t);
  m.set("~/AGENTS.md", "x");
  m.set("~/new.sh", "y");
  m.set("~/agentcli", "");
  assert.deepEqual(await m.beat(), ["Protected files changed on laptop"]);
  assert.deepEqual(await m.beat(), []);
  assert.deepEqual(await m.changes(), ["changed ~/AGENTS.md", "removed ~/agentcli", "added ~/new.sh"]);
  assert.ok(await read((tx) => hasUnreviewedAlert(tx, m.agent.id)));
  await m.accept();
  assert.deepEqual(await m.beat(), []);
  assert.ok(!(await read((tx) => hasUnreviewedAlert(tx, m.agent.id))));
  assert.deepEqual(await loggedOutcomes(), ["raised", "accepted"]);
});

test("a change that was undone alerts, though the phone never saw it", async (t) => {
  const m = await start(t);
  m.set("~/AGENTS.md", "a");
  m.set("~/new.sh", "");
  await m.make();
  await m.beat();
  assert.deepEqual(await m.changes(), ["undone ~/AGENTS.md", "passing ~/new.sh"]);
});

test("the first heartbeat to arrive does not excuse a change made since pairing", async (t) => {
  const m = await start(t, { first: false });
  await m.make();
  m.set("~/AGENTS.md", "x");
  await m.beat();
  assert.deepEqual(await m.changes(), ["unseen ~/AGENTS.md"]);
});

test("no heartbeat ends an alert: not a replayed, a late or a forgetful one", async (t) => {
  const m = await start(t);
  const clean = m.files;
  const [seen, late] = [await m.make(), await m.make()];
  await m.deliver(seen);
  m.set("~/AGENTS.md", "x");
  await m.beat();
  for (const beat of [seen, late]) assert.deepEqual(await m.deliver(beat), []);
  assert.deepEqual(await m.changes(), ["changed ~/AGENTS.md"]);
  m.files = clean;
  await m.beat();
  assert.deepEqual(await m.changes(), ["undone ~/AGENTS.md"]);
});

test("the owner accepts only what was shown", async (t) => {
  const m = await start(t);
  m.set("~/AGENTS.md", "x");
  await m.beat();
  const shown = (await m.alert())!;
  m.set("~/AGENTS.md", "y");
  await m.beat();
  await assert.rejects(
    write((tx) => accept(tx, m.agent, shown)),
    /More has changed/,
  );
});

test("an upgrade is one review that names both versions", async (t) => {
  const m = await start(t);
  m.version = "1.1.0";
  for (const name of ["~/agentcli", "~/SKILL.md"]) {
    m.set(name, "new");
    await m.beat();
  }
  assert.equal(headline(m.agent, (await m.alert())!), "agentcli on laptop went from 1.0.0 to 1.1.0");
  assert.deepEqual(await m.changes(), ["added ~/SKILL.md", "changed ~/agentcli"]);
});

test("a wrong MAC and a lost record both alert", async (t) => {
  const m = await start(t);
  t.mock.timers.tick(120 * MINUTE);
  await m.deliver({ ...(await m.make()), mac: toBase64(new Uint8Array(32)) });
  assert.match((await m.alert())!.doubts.join(), /signature/);
  assert.equal(await m.state(), "quiet");
  await m.accept();
  m.since = 9;
  await m.beat();
  assert.match((await m.alert())!.doubts.join(), /record of changes was lost/);
});

test("an agent is protected only while a hook that has run has no problem", async (t) => {
  const m = await start(t, { first: false });
  assert.equal(await m.state(), "unknown");
  const hook = { name: "the hook", ran: true, problems: [] };
  for (const [hooks, state, notices] of [
    [[], "unhooked", 0],
    [[{ ...hook, ran: false }], "untried", 0],
    [[hook], "protected", 0],
    [[hook, { ...hook, problems: [{ what: "it is not loaded" }] }], "broken", 1],
  ] as const) {
    m.hooks = structuredClone(hooks) as never;
    assert.deepEqual([(await m.beat()).length, await m.state()], [notices, state]);
  }
});

test("a host is hardened only by a hook of its own that says so and has no problem", async (t) => {
  const m = await start(t, { first: false });
  const hook = { name: "the hook", ran: true, problems: [], hardened: true };
  m.hooks = [
    { ...hook, host: "claude-code", hardened: false },
    { ...hook, host: "claude-code" },
    { ...hook, host: "codex", problems: [{ what: "its program is gone" }] },
    { ...hook, host: "copilot", hardened: false },
  ] as never;
  await m.beat();
  const { hooks } = (await read((tx) => getPresence(tx, m.agent.id)))!;
  assert.deepEqual(
    ["claude-code", "codex", "copilot"].filter((host) => isHardened(hooks, host)),
    ["claude-code"],
  );
});

test("an agent that cannot use its rules is never protected, and the owner is told once", async (t) => {
  const m = await start(t);
  const faulty = async () => ({
    ...(await m.make()),
    faults: [{ what: "rules.toml:3: no such key", fix: "edit it" }],
  });
  assert.deepEqual(await m.deliver(await faulty()), ["laptop is denying every call"]);
  assert.deepEqual([await m.deliver(await faulty()), await m.state()], [[], "faulty"]);
  assert.deepEqual([await m.beat(), await m.state()], [[], "protected"]);
});

test("abilities and rules files are those of the newest heartbeat", async (t) => {
  const m = await start(t);
  const known = () =>
    read(async (tx) => [
      can(await getAgent(tx, m.agent.id), "outcomes"),
      (await getPresence(tx, m.agent.id)).ruleFiles.map(({ name }) => name),
    ]);
  await m.deliver({ ...(await m.make()), can: ["outcomes"], ruleFiles: [{ name: "~/rules.toml" }] });
  assert.deepEqual(await known(), [true, ["~/rules.toml"]]);
  await m.beat();
  assert.deepEqual(await known(), [false, []]);
});

test("a warning notifies, and one about the rules gives way to a later heartbeat only", async (t) => {
  const m = await start(t);
  const kinds = async () => (await read((tx) => listWarnings(tx, m.agent.id))).map(({ kind }) => kind);
  for (const kind of ["flood", "rules"]) {
    assert.equal((await m.deliver({ type: "agent_alert", kind, text: "Look" })).length, 1);
  }
  await m.deliver(await m.make(), 60);
  assert.deepEqual(await kinds(), ["flood", "rules"]);
  await m.beat();
  assert.deepEqual(await kinds(), ["flood"]);
});

for (const skew of [0, 60 * MINUTE, -60 * MINUTE]) {
  test(`heartbeats that are repeated or held back do not pass for life, with the clock ${skew / MINUTE} minutes off`, async (t) => {
    const m = await start(t, { skew });
    const held = [];
    for (let i = 0; i < 3; i++) {
      t.mock.timers.tick(2 * MINUTE);
      held.push(await m.make());
    }
    await m.deliver(held[1]!);
    assert.equal(await m.state(), "protected");
    t.mock.timers.tick(120 * MINUTE);
    for (const beat of held) {
      await m.deliver(beat);
      assert.equal(await m.state(), "quiet");
    }
  });
}

test("a request counts as seeing the agent, and says nothing of its hooks", async (t) => {
  const m = await start(t);
  t.mock.timers.tick(300 * MINUTE);
  await m.channel.ask("later");
  await receive(m.agent, 0);
  const { seen } = await read((tx) => standing(tx, m.agent));
  assert.deepEqual([seen, await m.state()], [Date.now(), "quiet"]);
});

test("an old heartbeat is dated by when it was sent", async (t) => {
  const m = await start(t, { first: false });
  const beat = await m.make();
  t.mock.timers.tick(600 * MINUTE);
  await m.deliver(beat, 600 * 60);
  assert.equal(await m.state(), "quiet");
});

test("an agent whose clock lost a day is believed again once it confirms a new policy", async (t) => {
  const m = await start(t);
  t.mock.timers.tick(1440 * MINUTE);
  m.skew = -1440 * MINUTE;
  await m.beat();
  assert.equal(await m.state(), "quiet");
  m.policyVersion = (await m.policy()).version;
  await m.beat();
  assert.deepEqual([await m.state(), isApplied(await m.policy())], ["protected", true]);
});

test("a policy is not yet applied, and is sent again, until a heartbeat reports it", async (t) => {
  const m = await start(t);
  await write((tx) => setPaused(tx, m.agent, true));
  await flush(m.agent.id);
  await m.beat();
  assert.ok(!isApplied(await m.policy()));
  m.policyVersion = 2;
  await m.beat();
  await flush(m.agent.id);
  assert.ok(isApplied(await m.policy()));
  assert.deepEqual(
    m.channel.pushed.map(({ id }) => id),
    ["policy.1", "policy.2", "policy.2"],
  );
});

test("the records of version 1 still open", async (t) => {
  const m = await start(t, { first: false });
  const fixture = JSON.parse(readFileSync(new URL("testdata/v1.json", import.meta.url), "utf8"));
  await write(async (tx) => {
    for (const record of fixture)
      await tx.objectStore("records").put({ agentId: m.agent.id, key: "", ...record });
  });
  assert.deepEqual(await m.changes(), ["changed ~/AGENTS.md"]);
  assert.equal(await m.state(), "protected");
  assert.equal(liveGrants(await m.policy()).length, 1);
  assert.deepEqual(
    (await read(listProfiles)).map(({ name }) => name),
    ["laptop", "server"],
  );
});
