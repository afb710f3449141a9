import assert from "node:assert/strict";
import { before, test } from "node:test";
import { read, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { addAgent, resetStorage } from "../testing/storage.ts";
import { toCsv, toJson } from "./export.ts";
import { listChoices, search } from "./search.ts";

before(async () => {
  resetStorage();
  const agents = [await addAgent({ id: "a", name: "laptop" }), { id: "b", name: "server" }];
  await write(async (tx) => {
    for (let i = 0; i < 300; i++) {
      await appendLog(tx, agents[i % 2], {
        kind: "request",
        outcome: i % 3 ? "approved" : "denied",
        title: `Step ${i}`,
        detail: i === 4 ? "rm Café/Menu.txt" : "",
        directives: i % 100 ? ["Deleting"] : ["Deleting", "Pushing"],
      });
    }
    await appendLog(tx, undefined, { kind: "vault", outcome: "added", title: "Step 300" });
  });
});

const steps = async (filter, limit = 3) => (await search(filter, limit)).map((e) => Number(e.title.slice(5)));

test("the newest matches come first, whatever the filters", async () => {
  assert.deepEqual(await steps({}), [300, 299, 298]);
  assert.deepEqual(await steps({ agent: "a" }), [298, 296, 294]);
  assert.deepEqual(await steps({ directive: "Pushing" }, 10), [200, 100, 0]);
  assert.deepEqual(await steps({ agent: "b", outcome: "denied" }), [297, 291, 285]);
  assert.deepEqual(await steps({ directive: "Pushing", outcome: "denied" }), [0]);
  assert.equal((await steps({}, Infinity)).length, 301);
  assert.equal((await steps({ agent: "a" }, Infinity)).length, 150);
});

test("a search needs every word, in any case or order, with or without accents", async () => {
  assert.deepEqual(await steps({ text: " menu  CAFE\u0301 laptop " }), [4]);
  assert.deepEqual(await steps({ text: "cafe" }), [4]);
  assert.deepEqual(await steps({ text: "menu server" }), []);
  assert.deepEqual(await steps({ text: ".*" }), []);
  await assert.rejects(search({ text: "x" }, 1, AbortSignal.abort()));
});

test("the filters offer what is in the log, removed agents included", async () => {
  const choices = await read(listChoices);
  const labels = (facet) => choices[facet].map(({ label }) => label);
  assert.deepEqual(labels("agent"), ["laptop", "server (removed)"]);
  assert.deepEqual(labels("directive"), ["Deleting", "Pushing"]);
  assert.deepEqual(labels("outcome"), ["Added", "Approved", "Denied"]);
});

const entry = (title) => ({
  time: 0,
  kind: "request",
  outcome: "asked",
  agentId: "a",
  agentName: title,
  directives: ["x", title],
  title,
  detail: title,
});

test("no CSV cell starts a formula, whichever separator it is read with", async () => {
  const attacks = [
    "=1+1",
    "+1",
    "-1",
    "@SUM(A1)",
    " =1",
    "\t=1",
    "\r=1",
    "\u200b=1",
    "\0=1",
    "＝1",
    "a;=1",
    'a;"=1',
    "a\n=1",
    '",=1,"',
  ];
  for (const attack of attacks) {
    const row = (await toCsv([entry(attack)]).text()).replace(/^.*\r\n/, "");
    const cells = [...row.matchAll(/"((?:[^"]|"")*)"/g)].map((match) => match[1]);
    assert.equal(cells.length, 12);
    for (const cell of [...cells, ...row.split(/[;\t\r\n]/)]) {
      assert.doesNotMatch(cell, attack.startsWith('"') ? /^=/ : /^[\s\p{C}"]*[=+\-@＝]/u, attack);
    }
  }
  assert.match(await toCsv([entry('say "hi" - a=b')]).text(), /,"say ""hi"" - a=b",/);
});

test("JSON keeps every text as it was", async () => {
  const { version, entries } = JSON.parse(await toJson([entry("=1\n")]).text());
  assert.deepEqual([version, entries[0].title, entries[0].time], [1, "=1\n", "1970-01-01T00:00:00.000Z"]);
});
