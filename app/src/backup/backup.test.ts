import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { resetStorage } from "../testing/storage.ts";
import { rename } from "../agents/lifecycle.ts";
import { listFormer } from "../agents/profile.ts";
import { search } from "../history/search.ts";
import { receive } from "../inbox/inbox.ts";
import { randomBytes } from "../protocol/bytes.ts";
import { decide } from "../requests/check.ts";
import { publish } from "../rules/policy.ts";
import { starter } from "../rules/saved.ts";
import { read, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { pair, ruleOf, summaryOf } from "../testing/agents.ts";
import { FakeChannel, storedRequests } from "../testing/relay.ts";
import { newKey, newLockId } from "../vault/key.ts";
import { exportItems, installLock, needsBackup, saveItem } from "../vault/store.ts";
import { restore } from "./apply.ts";
import { gather, readContents } from "./contents.ts";
import { MAX_FILE, openBackup, readBackup } from "./file.ts";
import { planAgents, planItems } from "./plan.ts";

// Written by version 1 of the format, and never changed.
const fixture = readFileSync(new URL("testdata/backup-v1.json", import.meta.url), "utf8");
const PASSPHRASE = "tidy otter lamp";

const check = (text) => readBackup(new Blob([text]));
const edited = (change) => JSON.stringify({ ...JSON.parse(fixture), ...change });
const contents = readContents(await openBackup(await check(fixture), PASSPHRASE));

async function restoreAsSuggested(saved, { keep, key } = {}) {
  const plans = await read((tx) => planAgents(tx, saved.agents));
  const agents = plans.map(({ suggested }) => ({ ...suggested, ...(keep && { keep }) }));
  await restore(saved, { agents, items: await planItems(saved.vault, key) }, key);
}

test("a backup of version 2 opens whole", async () => {
  const text = readFileSync(new URL("testdata/backup-v2.json", import.meta.url), "utf8");
  const { agents, vault, log } = readContents(await openBackup(await check(text), PASSPHRASE));
  assert.deepEqual([agents[0].name, agents[0].host, agents[0].switches], ["Work", "vm", ["paused"]]);
  assert.deepEqual([vault[0].labels, log.at(-1).result], [{ contrasena: "Contraseña" }, "used"]);
});

test("a backup of version 1 opens whole", () => {
  assert.deepEqual(
    contents.agents.map(({ name, directives }) => [name, directives.length]),
    [["laptop", 7]],
  );
  assert.equal(contents.vault[0].fields.number, "9731558046207316");
  assert.ok(
    contents.log.some(({ title, outcome }) => title === "=Send the report" && outcome === "approved"),
  );
});

test("an editor's byte-order mark, line ends and layout change nothing", async () => {
  const saved = `\ufeff${JSON.stringify(JSON.parse(fixture), null, 2).replaceAll("\n", "\r\n")}`;
  assert.deepEqual(await check(saved), await check(fixture));
});

test("a wrong passphrase is told from a damaged, foreign, newer or oversized file", async () => {
  await assert.rejects(openBackup(await check(fixture), "tidy otter lump"), /not this backup's passphrase/);
  const { stretch, sealed, nonce } = JSON.parse(fixture);
  for (const text of [
    fixture.slice(0, -200),
    edited({ sealed: sealed.slice(1) }),
    edited({ nonce: `${nonce}A` }),
    edited({ stretch: { ...stretch, salt: nonce } }),
    edited({ version: 0 }),
  ]) {
    await assert.rejects(check(text), /damaged/);
  }
  await assert.rejects(check(" \n"), /empty/);
  await assert.rejects(check(edited({ version: 2 })), /damaged/);
  for (const text of ["[]", "hello", '{"version":1,"entries":[]}']) {
    await assert.rejects(check(text), /not a backup/);
  }
  await assert.rejects(check(edited({ version: 3 })), /newer version/);
  await assert.rejects(readBackup({ size: MAX_FILE + 1 }), /over 64 MB/);
});

test("a restore keeps what is there, orders the log by time, and adds nothing twice", async () => {
  resetStorage();
  const time = contents.log.at(-1).time + 1;
  await write((tx) =>
    appendLog(tx, undefined, { kind: "agent", outcome: "paired", title: "Already here", time }),
  );
  await restoreAsSuggested({ ...contents, vault: [] });
  await restoreAsSuggested({ ...contents, vault: [] });

  const titles = (await search({}, Infinity)).map(({ title }) => title).toReversed();
  const restored = contents.log.toSorted((a, b) => a.time - b.time).map(({ title }) => title);
  assert.deepEqual(
    titles.filter((title) => title !== "Restored a backup"),
    [...restored, "Already here"],
  );
  assert.deepEqual(await read(listFormer), contents.agents);
});

async function newPhone() {
  resetStorage();
  await write((tx) => starter.put(tx, [ruleOf("rm"), ruleOf("push")]));
  return pair("vm");
}

/** Backs up an agent that was renamed and paused, with one starter rule edited and the other deleted. */
async function backedUp() {
  const agent = await newPhone();
  await write(async (tx) => {
    await rename(tx, agent.id, "Work");
    await publish(tx, agent.id, { directives: [ruleOf("rm", { triggers: ["shred"] })], paused: true });
  });
  return { agent, saved: readContents(JSON.parse(JSON.stringify(await gather(undefined, true)))) };
}

test("an agent that was paired before the restore gets its rules as they were, its name and its past", async () => {
  const { saved } = await backedUp();
  const agent = await newPhone();
  await restoreAsSuggested(saved);
  const entries = (await search({ agent: agent.id }, Infinity)).length;
  await restoreAsSuggested(saved);
  assert.deepEqual([await summaryOf(agent), await read(listFormer)], [["Work", "rm: shred", "paused"], []]);
  assert.deepEqual(await search({ agent: saved.agents[0].id }, 10), []);
  assert.equal((await search({ agent: agent.id }, Infinity)).length, entries);
});

for (const [keep, after] of [
  [undefined, ["Work", "rm: wipe", "mail: mail", "rm (from backup): shred", "paused"]],
  ["phone", ["Work", "rm: wipe", "mail: mail", "allowOpaque"]],
  ["backup", ["Work", "rm: shred", "paused"]],
]) {
  test(`where both have changed, keeping ${keep ?? "both, as suggested"}`, async () => {
    const { agent, saved } = await backedUp();
    const directives = [ruleOf("rm", { triggers: ["wipe"] }), ruleOf("mail")];
    await write((tx) => publish(tx, agent.id, { directives, paused: false, allowOpaque: true }));
    for (let times = 0; times < 2; times++) await restoreAsSuggested(saved, { keep });
    assert.deepEqual(await summaryOf(agent), after);
  });
}

test("a secret that is newer than the backup is kept, with the backup's beside it", async () => {
  resetStorage();
  const key = await newKey({ id: newLockId() }, randomBytes(32));
  await installLock(key);
  const item = { id: "a", type: "custom", name: "Token", fields: { token: "old" } };
  await restoreAsSuggested({ agents: [], log: [], vault: [item] }, { key });
  assert.equal(await read(needsBackup), false);
  await saveItem(key, { ...item, fields: { token: "new" } });
  for (let times = 0; times < 2; times++)
    await restoreAsSuggested({ agents: [], log: [], vault: [item] }, { key });
  assert.deepEqual(
    (await exportItems(key)).map(({ name, fields }) => [name, fields.token]),
    [
      ["Token", "new"],
      ["Token (from backup)", "old"],
    ],
  );
  assert.equal(await read(needsBackup), true);
});

test("a request that waits through a restore still has one entry, and overwrites no other", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  await receive(relay.agent, 0);
  const own = await gather(undefined, true);
  await restoreAsSuggested({ ...contents, vault: [] });
  await decide((await storedRequests())[0], "denied");
  await restoreAsSuggested(own);
  assert.deepEqual(
    (await search({ text: "Do r1" }, 10)).map(({ outcome }) => outcome),
    ["denied"],
  );
  assert.equal(
    (await search({}, Infinity)).length,
    contents.log.length + ["request", "restored", "carried on", "restored"].length,
  );
});
