import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { resetStorage } from "../testing/storage.ts";
import { randomBytes } from "../protocol/bytes.ts";
import { read, write } from "../storage/db.ts";
import { NO_AGENT, records } from "../storage/records.ts";
import { newKey, newLockId, openLock } from "./key.ts";
import { getLock, storedLock } from "./lock.ts";
import { checkNewPassphrase, newStretch, readStretch, stretch } from "./passphrase.ts";
import * as store from "./store.ts";
import v1 from "./testdata/v1.json" with { type: "json" };

const card = {
  id: "card",
  type: "payment",
  name: "Visa",
  fields: { number: "4242424242424242", expiry: "08/31" },
};
const makeKey = () => newKey({ id: newLockId(), passkey: "id" }, randomBytes(32));
const putRaw = (item) => write((tx) => records("vault-item").put(tx, NO_AGENT, item.id, item));

async function vaultWithCard() {
  const key = await makeKey();
  await store.installLock(key);
  await store.saveItem(key, card);
  return key;
}

beforeEach(resetStorage);

test("a version 1 vault opens, however the keyboard composes its passphrase", async () => {
  await putRaw(v1.items[0]);
  const key = await openLock(
    v1.lock,
    await stretch("cafe\u0301 otter lamp ", readStretch(v1.lock.passphrase)),
  );
  assert.deepEqual(await store.exportItems(key!), [card]);
  assert.equal(await openLock(v1.lock, randomBytes(32)), undefined);
});

test("a newer vault is refused and left alone", async () => {
  const key = await vaultWithCard();
  const item = { ...v1.items[0], version: 2 };
  await putRaw(item);
  await assert.rejects(store.saveItem(key, card), /newer version/);
  await assert.rejects(store.eraseVault(), /newer version/);
  assert.deepEqual(await read((tx) => records("vault-item").get(tx, NO_AGENT, "card")), item);
  await write((tx) => storedLock.put(tx, { ...key.lock, version: 2 }));
  await assert.rejects(read(getLock), /newer version/);
});

test("an item cannot be passed off under another name", async () => {
  const key = await vaultWithCard();
  const [stored] = await read(store.listItems);
  await assert.rejects(store.openItem(key, { ...stored, name: "Library card" }), /damaged/);
});

test("a new lock takes the items along, and the old key stores nothing", async () => {
  const [old, next] = [await vaultWithCard(), await makeKey()];
  await assert.rejects(store.installLock(next), /changed meanwhile/);
  await store.installLock(next, old);
  assert.deepEqual(await store.exportItems(next), [card]);
  await assert.rejects(store.exportItems(old), /damaged/);
  await assert.rejects(store.saveItem(old, card), /changed meanwhile/);
});

test("an item that was on screen opens as it is now, after a new lock, an edit or a deletion", async () => {
  const [old, next] = [await vaultWithCard(), await makeKey()];
  const [shown] = await read(store.listItems);
  const open = async (key) => store.openItem(key, await store.currentItem(key, shown));
  await store.installLock(next, old);
  assert.deepEqual(await open(next), card);
  await assert.rejects(open(old), /changed meanwhile/);
  const renewed = { ...card, fields: { ...card.fields, expiry: "08/35" } };
  await store.saveItem(next, renewed);
  assert.deepEqual(await open(next), renewed);
  await store.deleteItem(card);
  await assert.rejects(open(next), /deleted meanwhile/);
});

test("exported items restore under another key", async () => {
  const exported = JSON.stringify(await store.exportItems(await vaultWithCard()));
  await store.eraseVault();
  assert.deepEqual([await read(getLock), await read(store.listItems)], [undefined, []]);
  const key = await makeKey();
  await store.installLock(key);
  await write(await store.prepareSave(key, store.readItems(JSON.parse(exported))));
  assert.deepEqual(await store.exportItems(key), [card]);
  await store.deleteItem(card);
  assert.deepEqual(await store.exportItems(key), []);
});

test("a one-time code is never stored, nor anything malformed", async () => {
  await assert.rejects(store.saveItem(await vaultWithCard(), { ...card, type: "otp" }), /cannot keep/);
  assert.throws(() => store.readItems([{ ...card, fields: { number: 1 } }]), /not text/);
  assert.throws(() => store.readItems([{ ...card, name: "x".repeat(store.MAX_NAME + 1) }]), /at most 80/);
});

test("a weak passphrase, or a cost that would freeze the phone, is refused", () => {
  checkNewPassphrase("ten chars!", "ten chars! ");
  assert.throws(() => checkNewPassphrase("nine char ", "nine char "), /at least 10/);
  assert.throws(() => checkNewPassphrase("ten chars!", "ten chars?"), /differ/);
  for (const change of [{ N: 2 ** 19 }, { N: 3000 }, { r: 9 }, { p: 5 }, { kdf: "argon2" }, { salt: "" }]) {
    assert.throws(() => readStretch({ ...newStretch(), ...change }), /damaged/);
  }
});
