import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { resetStorage } from "../testing/storage.ts";
import { read, write } from "../storage/db.ts";
import { setting } from "../storage/records.ts";
import { storedLock } from "../vault/lock.ts";
import { NotVerified } from "../vault/passkey.ts";
import { requireOwner } from "./owner.ts";

const freedom = setting<number>("freedom");

const loosen = () =>
  write(async (tx) => {
    await freedom.put(tx, ((await freedom.get(tx)) ?? 0) + 1);
    await requireOwner(tx);
  });

/** Gives the owner a passkey whose authenticator answers with these flags, and returns its count of prompts. */
async function withPasskey(t: TestContext, flags: number) {
  resetStorage();
  await write((tx) => storedLock.put(tx, { version: 1, id: "id", passkey: "AAAA", check: "" }));
  const authenticatorData = new Uint8Array(37).fill(flags).buffer;
  const get = t.mock.fn(async () => ({
    response: { authenticatorData },
    getClientExtensionResults: () => ({}),
  }));
  Object.assign(navigator, { credentials: { get } });
  return () => get.mock.callCount();
}

test("with no passkey, an edit goes through unasked", async () => {
  resetStorage();
  await loosen();
  assert.equal(await read(freedom.get), 1);
});

test("each edit asks for the passkey once, and is made once", async (t) => {
  const prompts = await withPasskey(t, 0x04);
  await loosen();
  await loosen();
  assert.deepEqual([await read(freedom.get), prompts()], [2, 2]);
});

test("an edit is undone if the owner is not verified", async (t) => {
  await withPasskey(t, 0);
  await assert.rejects(loosen(), NotVerified);
  assert.equal(await read(freedom.get), undefined);
});
