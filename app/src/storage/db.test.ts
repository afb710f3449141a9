import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FakeChannel, loggedOutcomes } from "../testing/relay.ts";
import { openDB } from "idb";
import { listPredecessors } from "../agents/carry.ts";
import { search } from "../history/search.ts";
import { receive } from "../inbox/inbox.ts";
import { flush } from "../inbox/outbox.ts";
import { getPresence } from "../integrity/presence.ts";
import { decide } from "../requests/check.ts";
import { outcomeLabel } from "../requests/outcome.ts";
import { listWaiting } from "../requests/store.ts";
import { listRules } from "../rules/policy.ts";
import { resetStorage } from "../testing/storage.ts";
import { listAgents } from "./agents.ts";
import { DATABASE, disconnect, NewerDataError, onChange, read, write } from "./db.ts";
import { setting } from "./records.ts";
import { migrations } from "./schema.ts";
import outcomes from "./testdata/outcomes-v1.json" with { type: "json" };
import v1 from "./testdata/v1.json" with { type: "json" };

const note = setting<string>("note");

/** Writes a fixture with none of the app's own code. */
async function restoreFixture(fixture, agentKeys = {}) {
  resetStorage();
  const db = await openDB(DATABASE, fixture.version, {
    upgrade(empty) {
      for (const [name, { keyPath, autoIncrement, indexes, entries }] of Object.entries(fixture.stores)) {
        const store = empty.createObjectStore(name, { keyPath, autoIncrement });
        for (const [index, options] of Object.entries(indexes))
          store.createIndex(index, options.keyPath, options);
        for (const { key, value } of entries) {
          void store.put(name === "agents" ? { ...value, ...agentKeys } : value, keyPath ? undefined : key);
        }
      }
    },
  });
  db.close();
}

test("version 1 opens with its agent, rules, log, waiting request and unsent answer", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: v1.takenAt });
  const relay = await FakeChannel.start({ id: v1.stores.agents.entries[0].key });
  await restoreFixture(v1, { keys: relay.agent.keys, signingKey: relay.agent.signingKey });

  const [agent] = await read(listAgents);
  assert.equal(agent.name, "laptop");
  assert.ok(
    (await read((tx) => listRules(tx, agent.id))).some(({ title }) => title === "Ask before deleting files"),
  );
  assert.ok((await read((tx) => getPresence(tx, agent.id))).lastSeen > 0);
  const [waiting] = await read(listWaiting);
  assert.equal(waiting.title, "Still waiting");
  await decide(waiting, "approved");
  await flush(agent.id);
  const sent = await Promise.all(
    relay.pushed.map(async (pushed) => JSON.parse(await relay.open(pushed)).decision),
  );
  assert.deepEqual(sent, ["denied", "approved"]);
  assert.deepEqual((await loggedOutcomes()).slice(-4), ["asked", "denied", "approved", "denied"]);
});

test("version 1 keeps what became of each request, a held message, and who each agent is", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: outcomes.takenAt });
  const relay = await FakeChannel.start({ id: "a1" });
  await restoreFixture(outcomes, { keys: relay.agent.keys, signingKey: relay.agent.signingKey });
  const told = async () =>
    (await search({}, Infinity))
      .filter(({ requestId }) => requestId)
      .map((entry) => `${entry.title}: ${outcomeLabel(entry)}`)
      .toSorted();

  const [old, agent, ...others] = await read(listAgents);
  assert.deepEqual([old.unpaired, agent.name, others], [true, "Work laptop", []]);
  const [predecessor] = await read((tx) => listPredecessors(tx, agent));
  assert.deepEqual([predecessor.profile.host, predecessor.likely], ["laptop", false]);
  assert.deepEqual(await told(), [
    "Do late: Approved, not used yet",
    "Do noted: Denied, not sent yet",
    "Do p: Approved, not sent yet",
    "Do two: Approved by Owner and Guest, used",
  ]);

  await flush(agent.id);
  assert.equal(relay.pushed[0].body.decision, "approved");
  assert.equal(JSON.parse(await relay.open(relay.pushed[1])).note, "Not today");
  assert.equal(relay.pushed.length, 2);
  t.mock.timers.tick(600_000);
  await flush(agent.id);
  assert.equal(relay.pushed[2].thread, "health");

  await relay.send("status", { type: "request_status", requestId: "late", state: "used", at: 3 });
  await receive(agent, 0);
  assert.deepEqual(await told(), [
    "Do late: Approved, used",
    "Do noted: Denied",
    "Do p: Approved, sent",
    "Do two: Approved by Owner and Guest, used",
  ]);
});

test("every field of the database is in a fixture", () => {
  const schema = readFileSync(`${import.meta.dirname}/schema.ts`, "utf8");
  const types = { agents: "Agent", requests: "StoredRequest", outbox: "OutboxItem", log: "LogEntry" };
  const missing = Object.entries(types).flatMap(([store, type]) => {
    const [body] = schema.match(new RegExp(`^export interface ${type}\\b.*?^}`, "ms"));
    const stored = [v1, outcomes].flatMap(({ stores }) => stores[store].entries);
    return [...body.matchAll(/^ {2}(\w+)\??:/gm)]
      .filter(([, field]) => !stored.some(({ value }) => field in value))
      .map(([, field]) => `${store}.${field}`);
  });
  // It lasts the five minutes of a pairing code.
  assert.deepEqual(missing, ["agents.offer"]);
});

test("an upgraded database has the stores and indexes of a new one", async () => {
  const shape = () =>
    read(async (tx) =>
      [...tx.objectStoreNames]
        .map((name) => tx.objectStore(name))
        .map((store) => [store.name, store.keyPath, store.autoIncrement, [...store.indexNames]]),
    );
  resetStorage();
  const fresh = await shape();
  await restoreFixture(v1);
  assert.deepEqual(await shape(), fresh);
});

test("an added migration runs once, on the data that is there", async (t) => {
  resetStorage();
  await write((tx) => note.put(tx, "kept"));
  const step = t.mock.fn();
  migrations.push(step);
  t.after(() => migrations.pop());
  for (let opens = 0; opens < 2; opens++) {
    disconnect();
    assert.equal(await read(note.get), "kept");
  }
  assert.equal(step.mock.callCount(), 1);
});

test("an open app gives way to a newer version, then refuses its data untouched", async () => {
  resetStorage();
  await write((tx) => note.put(tx, "kept"));
  const newer = await openDB(DATABASE, migrations.length + 1);
  await assert.rejects(
    write((tx) => note.put(tx, "changed")),
    NewerDataError,
  );
  assert.equal(await newer.get("settings", "note"), "kept");
});

test("a connection that the system closed is opened again", async () => {
  resetStorage();
  await write((tx) => note.put(tx, "kept"));
  await read(async (tx) => tx.db.close());
  assert.equal(await read(note.get), "kept");
});

test("a change that throws is undone, and one that commits is announced", async (t) => {
  resetStorage();
  const halfway = write(async (tx) => {
    await note.put(tx, "half");
    throw new Error("stop");
  });
  await assert.rejects(halfway, /stop/);
  assert.equal(await read(note.get), undefined);
  const heard = Promise.withResolvers<void>();
  t.after(onChange(heard.resolve));
  await write((tx) => note.put(tx, "whole"));
  await heard.promise;
});
