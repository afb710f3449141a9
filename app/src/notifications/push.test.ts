import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeChannel } from "../testing/relay.ts";
import { receive } from "../inbox/inbox.ts";
import { onPush } from "./push.ts";

async function shownFor(payload = "{}") {
  const shown: string[] = [];
  await onPush(
    { showNotification: async (title, { body }) => void shown.push(`${title}: ${body}`) },
    payload,
  );
  return shown;
}

test("a burst of requests is one notification", async () => {
  const relay = await FakeChannel.start();
  for (const id of ["r1", "r2", "r3"]) await relay.ask(id);
  assert.deepEqual(await shownFor(), ["laptop is asking: Do r3\nand 2 more waiting"]);
});

test("a request that the page fetched first is still told, with hidden characters made visible", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1", { actionDescription: "Open \u202egpj.exe" });
  await receive(relay.agent, 0);
  assert.deepEqual(await shownFor(), ["laptop is asking: Open ‹U+202E›gpj.exe"]);
});

test("something is shown whatever goes wrong", async () => {
  const relay = await FakeChannel.start();
  relay.interfere = () => Response.error();
  assert.match((await shownFor("not JSON")).join(), /Open to check/);
});

test("a test takes a request's path, and says so when that fails", async () => {
  const relay = await FakeChannel.start();
  await relay.ask("r1");
  assert.match((await shownFor('{"test": true}')).join(), /Do r1,Notifications work/);
  relay.interfere = () => Response.error();
  assert.match((await shownFor('{"test": true}')).at(-1), /^The test arrived/);
});

test("something is shown within 8 s when reading the keys never returns", async (t) => {
  await FakeChannel.start();
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(IDBObjectStore.prototype, "getAll", () => new Promise(() => {}));
  const shown = [shownFor(), shownFor('{"test": true}')];
  t.mock.timers.tick(7999);
  assert.deepEqual(
    (await Promise.all(shown)).map(([first]) => first.split(":")[0]),
    ["Agent Constitution", "The test arrived"],
  );
});
