import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { forget } from "../agents/lifecycle.ts";
import { receive } from "../inbox/inbox.ts";
import { unsent } from "../inbox/outbox.ts";
import { fromBase64 } from "../protocol/bytes.ts";
import { type Check, decide, denyAfterAll } from "../requests/check.ts";
import { outcomeLabel, outcomeOf } from "../requests/outcome.ts";
import { saveRule } from "../rules/edit.ts";
import { getPolicy, publish, putPolicy } from "../rules/policy.ts";
import { parseRule, weakens } from "../rules/rule.ts";
import { listAgents } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { StoredRequest } from "../storage/schema.ts";
import { FakeChannel, storedRequests } from "../testing/relay.ts";
import { storedLock } from "../vault/lock.ts";
import { NotVerified } from "../vault/passkey.ts";
import { guestState, pause } from "./guest.ts";
import { deviceCode, openOn, parseLink } from "./invitation.ts";
import { getDevices } from "./list.ts";
import { admit, removeDevice, renewAll, standingOf, unconfirmedRemovals } from "./manage.ts";
import { revokeDue } from "./revoke.ts";

const load = (path: string) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const vectors = load("../../../shared/channel/testdata/devices.json");
/** What version 1 of each of this feature's records looks like. It never changes. */
const stored = load("testdata/v1.json");
const DAY_MS = 24 * 3600 * 1000;

const sentTo = async ({ agent }: FakeChannel) =>
  (await read((tx) => unsent(tx, agent.id))).map(({ json }) => JSON.parse(json));

async function deliver(channel: FakeChannel, message: object) {
  await channel.send(crypto.randomUUID(), message);
  return (await receive(channel.agent, 0)).notices;
}

async function admitAs({ agent }: FakeChannel, person: string, id: string, code = id) {
  const invitation = stored["devices-invitation"];
  const candidate = { ...invitation.candidate, channel: id, code: id };
  await write((tx) => records("devices-invitation").put(tx, agent.id, "", { ...invitation, candidate }));
  await write((tx) => admit(tx, agent, { code, person, name: "Phone", owner: "Sam" }));
}

test("the vectors of an invitation hold", async () => {
  for (const { channelId, key, code } of vectors.deviceCodes)
    assert.equal(await deviceCode(channelId, fromBase64(key)), code);
  const { secret, relay, slot } = parseLink(vectors.invitation.link);
  assert.deepEqual([relay, slot], ["https://relay.example.com/prod", "C3D4"]);
  for (const { name, type, envelope, message } of vectors.envelopes) {
    const opening = openOn({ id: vectors.invitation.channelId, secret }, type, envelope);
    if (message) assert.deepEqual(await opening, JSON.parse(message));
    else await assert.rejects(opening, name);
  }
});

test("a link is read as people pass it on, or refused with the cause", () => {
  const { link } = vectors.invitation;
  for (const typed of [` ${link}\r\n`, `Join me: <${link}>.`, `“${link.replace("#", "\n\u200b#")}”`])
    assert.deepEqual(parseLink(typed), parseLink(link));
  assert.throws(() => parseLink(link.slice(0, -1)), /not a whole invitation/);
  assert.throws(() => parseLink(link.replace("https", "http")), /must start with https/);
  assert.throws(() => parseLink("https://relay.example.com/#key=abc"), /setup string/);
});

test("only the device that was compared is admitted, one person has one name, and five is the most", async () => {
  const channel = await FakeChannel.start();
  await assert.rejects(admitAs(channel, "Ann", "a", "another code"), /has ended/);
  await assert.rejects(admitAs(channel, "sam", "a"), /your own name/);
  for (const [id, person] of ["Ann", " аnn", "", "Bob"].entries()) await admitAs(channel, person, `c${id}`);
  await assert.rejects(admitAs(channel, "Eve", "e"), /5 devices/);
  const { devices } = (await sentTo(channel)).at(-1);
  assert.deepEqual(
    devices.guests.map(({ person }: { person: string }) => person),
    ["Ann", "Ann", "", "Bob"],
  );
  assert.deepEqual(Object.keys(devices.guests[0]), ["channel", "key", "person", "name", "cleared"]);
});

test("admitting takes the passkey", async () => {
  const channel = await FakeChannel.start();
  await write((tx) => storedLock.put(tx, { version: 1, id: "id", passkey: "AAAA", check: "" }));
  const unverified = { response: { authenticatorData: new ArrayBuffer(37) } };
  Object.assign(navigator, { credentials: { get: async () => unverified } });
  await assert.rejects(admitAs(channel, "Ann", "a"), NotVerified);
  assert.deepEqual(await sentTo(channel), []);
});

test("a removal is unconfirmed until both the agent and the relay have it", async () => {
  const channel = await FakeChannel.start();
  const { agent } = channel;
  const pending = async () => (await read((tx) => unconfirmedRemovals(tx, agent.id))).length;
  await admitAs(channel, "Ann", "a");
  await assert.rejects(admitAs(channel, "Bob", "a"), /already on the list/);
  await revokeDue();
  channel.interfere = (route) => (route === "delete" ? Response.json({}, { status: 503 }) : undefined);
  await write((tx) => removeDevice(tx, agent, "a"));
  const { version, devices } = (await sentTo(channel)).at(-1);
  assert.equal(devices, undefined);
  await deliver(channel, { type: "devices_report", policyVersion: version, devices: [] });
  assert.equal(await pending(), 1);
  channel.interfere = () => {};
  await revokeDue();
  assert.equal(await pending(), 0);

  await admitAs(channel, "Bob", "b");
  await write((tx) => removeDevice(tx, agent, "b"));
  await revokeDue();
  assert.equal(await pending(), 1);
});

test("the list is renewed once it is a day old, and its channels end with the agent", async () => {
  const channel = await FakeChannel.start();
  const { id } = channel.agent;
  await admitAs(channel, "Ann", "a");
  await write(renewAll);
  assert.equal((await sentTo(channel)).length, 1);
  await write(async (tx) =>
    putPolicy(tx, id, { ...(await getPolicy(tx, id)), madeAt: Date.now() - 2 * DAY_MS }),
  );
  await write(renewAll);
  const [first, renewed] = await sentTo(channel);
  assert.ok(renewed.version > first.version && renewed.devices.until > Date.now() + 6.9 * DAY_MS);
  await revokeDue();
  channel.deleted = false;
  await write((tx) => forget(tx, id));
  await revokeDue();
  assert.ok(channel.deleted);
});

test("a guest's pause becomes the policy's own in the version that clears it, once", async () => {
  const channel = await FakeChannel.start();
  await admitAs(channel, "Ann", "a");
  const report = {
    type: "devices_report",
    policyVersion: 1,
    devices: [{ channel: "a", state: "paired", pause: 3 }],
  };
  assert.match((await deliver(channel, report))[0]!.title, /paused from Phone \(Ann\)/);
  const { paused, devices, version } = (await sentTo(channel)).at(-1);
  assert.deepEqual([paused, devices.guests[0].cleared], [true, 3]);
  assert.deepEqual(await deliver(channel, report), []);
  assert.equal((await sentTo(channel)).at(-1).version, version);
});

test("a guest takes none of the owner's messages, and sends no policy", async () => {
  const channel = await FakeChannel.start({ guest: { code: "X" }, state: "confirming", pairedAt: undefined });
  await deliver(channel, { type: "agent_hello" });
  await deliver(channel, { type: "grant_use", grantId: "g", summary: "rm x" });
  await deliver(channel, { type: "guest_view", policyVersion: 2, pause: 4, people: ["Sam"] });
  await deliver(channel, { type: "guest_view", policyVersion: 1, at: 9, paused: true });
  await write((tx) => pause(tx, channel.agent));
  assert.deepEqual(await sentTo(channel), [{ type: "device_pause", number: 5 }]);
  assert.deepEqual(await read(listAgents), []);
  const log = await read((tx) => tx.objectStore("log").getAll());
  assert.deepEqual(
    log.map(({ outcome }) => outcome),
    ["paired", "paused"],
  );
});

test("a request reads as what the agent counted, whatever this device answered", async () => {
  const vote = (person: string, decision: string) => ({ person, decision });
  const cases = [
    ["denied", "used", { people: 1, votes: [vote("Ann", "approved")] }, "Approved by Ann, used"],
    [
      "approved",
      "used",
      { people: 2, votes: [vote("Sam", "approved"), vote("Ann", "denied")] },
      "Denied by Ann",
    ],
    [undefined, "stopped", { people: 1, votes: [vote("Ann", "approved")] }, "Approved by Ann, not used yet"],
    [undefined, "waiting", { people: 2, votes: [vote("Ann", "approved"), vote("Ann", "approved")] }, "Asked"],
  ] as const;
  for (const [own, state, tally, label] of cases) {
    const channel = await FakeChannel.start();
    await channel.ask("r");
    await receive(channel.agent, 0);
    if (own) await decide((await storedRequests())[0] as StoredRequest<Check>, own);
    await deliver(channel, { type: "request_status", requestId: "r", state, tally });
    assert.equal(outcomeLabel(outcomeOf((await storedRequests())[0]!)), label);
  }
});

test("a call that waits for a second person hears of a new policy, and can still be denied here", async () => {
  const channel = await FakeChannel.start();
  await channel.ask("r", { tally: { people: 2, awaited: ["Sam", "Ann"] } });
  await receive(channel.agent, 0);
  const request = (await storedRequests())[0] as StoredRequest<Check>;
  await decide(request, "approved");
  await write((tx) => publish(tx, channel.agent.id, { paused: true }));
  await write((tx) => denyAfterAll(tx, request));
  assert.deepEqual(
    (await sentTo(channel)).map(({ type, decision }) => decision ?? type),
    ["approved", "constitution_rules_sync", "policy_changed", "denied"],
  );
  assert.equal(outcomeLabel(outcomeOf((await storedRequests())[0]!)), "Denied, not sent yet");
  await assert.rejects(
    write((tx) => denyAfterAll(tx, request)),
    /no longer waiting/,
  );
});

test("a rule for two is refused for an agent that lacks it, and going back to one weakens it", async () => {
  const channel = await FakeChannel.start({ can: ["never"] });
  const rule = parseRule({ title: "Deploys", effects: ["deploy"], people: 2 });
  await assert.rejects(
    write((tx) => saveRule(tx, channel.agent, undefined, rule)),
    /two people/,
  );
  await write((tx) => saveRule(tx, { ...channel.agent, can: ["people"] }, undefined, rule));
  assert.deepEqual((await sentTo(channel)).at(-1).requires, ["people"]);
  assert.ok(weakens(rule, { ...rule, people: undefined }));
});

test("the records of version 1 open as they were stored", async () => {
  const { agent } = await FakeChannel.start();
  for (const name of ["devices", "devices-report", "guest-view", "guest-pause"])
    await write((tx) => records(name).put(tx, agent.id, "", stored[name]));
  const [ann] = (await read((tx) => getDevices(tx, agent.id))).guests;
  assert.equal(await read((tx) => standingOf(tx, agent.id, ann!)), "paired");
  const { view, pausing } = await read((tx) => guestState(tx, agent.id));
  assert.deepEqual([view?.person, pausing], ["Ann", true]);
});
