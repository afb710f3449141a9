import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, mock, test } from "node:test";
import { FakeChannel } from "../testing/relay.ts";
import { listFormer } from "../agents/profile.ts";
import { isUnrevoked, revokeDue } from "../devices/revoke.ts";
import { holdings } from "../health/holdings.ts";
import { choices } from "../health/reading.ts";
import { dropDrafts } from "../health/staging.ts";
import { listTransfers, queueNext } from "../health/transfers.ts";
import { unsent } from "../inbox/outbox.ts";
import { receive } from "../inbox/inbox.ts";
import { pruneSeen } from "../inbox/seen.ts";
import { listWarnings } from "../integrity/warnings.ts";
import { reach } from "../notifications/subscription.ts";
import { fromBase64 } from "../protocol/bytes.ts";
import { getRequest } from "../requests/store.ts";
import vault from "../vault/testdata/v1.json" with { type: "json" };
import { waitedAt } from "../vault/request.ts";
import { getRevision, needsBackup } from "../vault/store.ts";
import { read, write } from "./db.ts";
import { NO_AGENT, records } from "./records.ts";
import v1 from "./testdata/records-v1.json" with { type: "json" };

let relay: FakeChannel;

beforeEach(async () => {
  mock.timers.enable({ apis: ["Date"], now: v1.takenAt });
  relay = await FakeChannel.start({ id: "a1" });
  await write(async (tx) => {
    for (const [name, value] of Object.entries(v1.settings))
      await tx.objectStore("settings").put(value, name);
    for (const record of v1.records) {
      const value = record.feature === "health-part" ? fromBase64(record.value) : record.value;
      await tx.objectStore("records").put({ ...record, value });
    }
  });
});

afterEach(() => mock.timers.reset());

test("every kind of record and setting is in a fixture", () => {
  const texts = (pattern: string) =>
    globSync(`${import.meta.dirname}/../${pattern}`)
      .filter((path) => !path.endsWith(".test.ts"))
      .map((path) => readFileSync(path, "utf8"))
      .join("");
  const declared = [...texts("**/*.{ts,tsx}").matchAll(/\b(?:records|setting)<[^(]*>\(\s*"([^"]+)"/g)];
  const fixtures = texts("*/testdata/*.json");
  assert.deepEqual(
    declared
      .map(([, name]) => name)
      .filter((name) => !fixtures.includes(`"${name}"`))
      .toSorted(),
    // The first is deleted as soon as it is read back. The vault's fixture calls its own `items` and `lock`.
    ["key-test", "vault-item", "vault-lock"],
  );
});

test("version 1 health transfers go on from where they were", async () => {
  const sent = [];
  for (let turn = 0; turn < 4; turn++) {
    await write((tx) => queueNext(tx, v1.takenAt));
    sent.push(...(await read((tx) => unsent(tx, "a1"))).map(({ json }) => JSON.parse(json)));
    await write((tx) => tx.objectStore("outbox").clear());
  }
  assert.deepEqual(
    sent.map(({ type, transfer, data, metrics }) => [type, transfer, data ?? metrics]),
    [
      ["health_recall", "stopped", undefined],
      ["health_sync", "half-sent", "AwQF"],
      ["health_forget", "withdrawal", ["weight_kg"]],
    ],
  );
  assert.equal((await read((tx) => listTransfers(tx, "a1"))).at(-1).answer.days, 2);
  assert.equal((await read((tx) => holdings.get(tx, "a1"))).metrics.steps.last, "2026-11-02");
  assert.deepEqual(await read((tx) => choices.get(tx, "a1")), { metrics: ["steps"], days: 30 });
});

test("a version 1 health draft is cleared, and a share's parts stay", async () => {
  await dropDrafts();
  const parts = await read((tx) => records("health-part").list(tx));
  assert.deepEqual(
    parts.map(({ key }) => key),
    ["half-sent.0", "half-sent.1"],
  );
});

test("version 1 news that came before its request still counts", async () => {
  for (const id of ["r1", "r2", "r3"]) await relay.ask(id);
  await receive(relay.agent, 0);
  const stored = (id: string) => read((tx) => getRequest(tx, { agentId: "a1", id }));
  const requests = await Promise.all(["r1", "r2", "r3"].map(stored));
  assert.deepEqual(
    requests.map(({ state }) => state),
    ["expired", "withdrawn", "waiting"],
  );
  assert.equal(await read((tx) => waitedAt(tx, requests[2], v1.takenAt)), 60_000);
});

test("a version 1 warning and a former agent are listed", async () => {
  const [warning] = await read((tx) => listWarnings(tx, "a1"));
  assert.deepEqual([warning.kind, warning.text], ["flood", "20 requests are waiting."]);
  const [former] = await read(listFormer);
  assert.deepEqual([former.name, former.formerIds, former.switches], ["Old laptop", ["a-1"], ["paused"]]);
});

test("a version 1 revocation reaches the relay", async () => {
  await revokeDue();
  assert.ok(relay.deleted);
  assert.equal(await read((tx) => isUnrevoked(tx, "c1")), false);
});

test("a version 1 vault that was backed up asks for no backup", async () => {
  await write((tx) => records("vault-item").put(tx, NO_AGENT, "card", vault.items[0]));
  assert.deepEqual([await read(getRevision), await read(needsBackup)], [4, false]);
});

test("version 1 remembers that old messages were forgotten today", async () => {
  await write((tx) => tx.objectStore("seen").put(0, ["a1", "old", "hash"]));
  await write(pruneSeen);
  assert.equal(await read((tx) => tx.objectStore("seen").count()), 1);
});

test("a version 1 push subscription keeps its state and its channels", async () => {
  Object.assign(navigator, { serviceWorker: {} });
  Object.assign(globalThis, { PushManager: {}, Notification: { permission: "granted" } });
  assert.equal((await read(reach)).state, "broken");
  await write((tx) => tx.objectStore("settings").put({ ...v1.settings.push, broken: false }, "push"));
  assert.deepEqual(await read(reach), { state: "on", otherRelay: [], unregistered: [] });
});
