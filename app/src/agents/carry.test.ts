import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { resetStorage } from "../testing/storage.ts";
import { search } from "../history/search.ts";
import { publish } from "../rules/policy.ts";
import { starter } from "../rules/saved.ts";
import { getAgent, listAgents } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { NO_AGENT, records } from "../storage/records.ts";
import { pair, ruleOf, summaryOf } from "../testing/agents.ts";
import { carryOn, declineAll, listPredecessors } from "./carry.ts";
import { forget, markRevoked, rename } from "./lifecycle.ts";
import { listFormer } from "./profile.ts";

beforeEach(async () => {
  resetStorage();
  globalThis.fetch = async () => Response.json({});
  await write((tx) => starter.put(tx, [ruleOf("rm"), ruleOf("push")]));
});

const offered = ({ id }) =>
  read(async (tx) =>
    (await listPredecessors(tx, await getAgent(tx, id)))
      .filter(({ likely }) => likely)
      .map(({ profile }) => profile),
  );

/** An agent that was renamed and paused, with one starter rule edited and the other deleted. */
async function settledAgent() {
  const old = await pair("vm");
  await write(async (tx) => {
    await rename(tx, old.id, "Work");
    await publish(tx, old.id, { directives: [ruleOf("rm", { triggers: ["rm", "shred"] })], paused: true });
  });
  return old;
}

for (const order of [
  "pair",
  "unpair pair",
  "pair unpair",
  "remove pair",
  "pair remove",
  "unpair remove pair",
]) {
  test(`an agent carries on after: ${order}`, async () => {
    const old = await settledAgent();
    let heir;
    for (const step of order.split(" ")) {
      if (step === "pair") heir = await pair("vm");
      else await write((tx) => (step === "remove" ? forget(tx, old.id) : markRevoked(tx, old.id, "")));
    }
    assert.deepEqual(
      await summaryOf(heir),
      ["vm", "rm: rm", "push: push"],
      "its name alone decided something",
    );
    const [earlier] = await offered(heir);
    await carryOn(heir.id, earlier.id);
    assert.deepEqual(await summaryOf(heir), ["Work", "rm: rm,shred", "paused"]);
    assert.deepEqual(
      [(await read(listAgents)).length, await read(listFormer), await offered(heir)],
      [1, [], []],
    );
    assert.ok((await search({}, Infinity)).every(({ agentId }) => agentId === heir.id));
  });
}

test("rules written for the new pairing are kept", async () => {
  const [old, heir] = [await settledAgent(), await pair("vm")];
  await write((tx) =>
    publish(tx, heir.id, {
      directives: [ruleOf("rm", { triggers: ["del"] }), ruleOf("push"), ruleOf("mail")],
    }),
  );
  await carryOn(heir.id, old.id);
  assert.deepEqual(await summaryOf(heir), [
    "Work",
    "rm: rm,shred",
    "rm (new pairing): del",
    "mail: mail",
    "paused",
  ]);
});

test("it is not offered to another machine, to the older agent, or once it has been turned down", async () => {
  const [old, other, twin] = [await settledAgent(), await pair("server"), await pair("vm")];
  assert.deepEqual([await offered(other), await offered(old), (await offered(twin)).length], [[], [], 1]);
  await write((tx) => declineAll(tx, twin));
  assert.deepEqual(await offered(twin), []);
});

test("rules that the first release kept under a changed name are offered, with their history", async () => {
  await write(async (tx) => {
    await appendLog(
      tx,
      { id: "old", name: "vm 2" },
      { kind: "agent", outcome: "paired", title: "Paired vm 2" },
    );
    await appendLog(
      tx,
      { id: "old", name: "Work" },
      { kind: "agent", outcome: "removed", title: "Removed Work" },
    );
    await records("kept-directives").put(tx, NO_AGENT, "Work", [ruleOf("mail")]);
  });
  const heir = await pair("vm");
  await carryOn(heir.id, (await offered(heir))[0].id);
  assert.deepEqual([await summaryOf(heir), await read(listFormer)], [["Work", "mail: mail"], []]);
  assert.equal((await search({ agent: heir.id, text: "Removed" }, 10)).length, 1);
});

test("no two agents get names that look the same", async () => {
  await pair("laptop");
  const other = await pair("Lаptop");
  assert.equal(other.name, "Lаptop 2");
  await assert.rejects(
    write((tx) => rename(tx, other.id, "1APTOP")),
    /looks like your agent “laptop”/,
  );
});
