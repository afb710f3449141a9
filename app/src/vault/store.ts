// Items at rest. Their values are encrypted; their names are not, so that one verification can follow the choice.
import { distinctName } from "../agents/name.ts";
import { requireOwner } from "../features/owner.ts";
import { fields, list, text } from "../protocol/json.ts";
import { listAgents } from "../storage/agents.ts";
import { read, type ReadTx, type Tx, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { NO_AGENT, records, setting } from "../storage/records.ts";
import { checkValues, type Values } from "./checks.ts";
import { decrypt, encrypt, type VaultKey } from "./key.ts";
import { kindOf, labelOf } from "./kinds.ts";
import { FORMAT, getLock, known, storedLock } from "./lock.ts";

export const MAX_NAME = 80;

export interface Item {
  id: string;
  type: string;
  name: string;
  fields: Values;
  /** By field, the owner's word for it, where its name cannot spell that. */
  labels?: Values;
}

export interface StoredItem extends Omit<Item, "fields"> {
  version: number;
  /** The names of its fields. */
  keys: string[];
  sealed: string;
}

const items = records<StoredItem>("vault-item");

/** What is in the clear is bound to the values, so that one item cannot be passed off as another. */
const context = ({ id, type, name, keys, labels }: Omit<StoredItem, "sealed">) =>
  JSON.stringify([id, type, name, keys, ...(labels ? [labels] : [])]);

/** Counts the items saved, and holds that count as it was at the last backup. */
const revision = setting<number>("vault-revision");
const backedUp = setting<number>("vault-backed-up");

export const getRevision = async (tx: ReadTx) => (await revision.get(tx)) ?? 0;

export const markBackedUp = backedUp.put;

/** Reports whether the vault holds something that no backup is known to have. */
export const needsBackup = async (tx: ReadTx) =>
  (await listItems(tx)).length > 0 && (await backedUp.get(tx)) !== (await getRevision(tx));

/** What to call one of an item's fields. */
export const fieldLabel = ({ type, labels = {} }: Pick<Item, "type" | "labels">, key: string) =>
  Object.hasOwn(labels, key) ? labels[key]! : labelOf(type, key);

/** Gives each item a name to show, with a number after any that the first release let repeat. */
export function shownNames(all: StoredItem[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const { id, name } of all) names.set(id, distinctName(name, [...names.values()], MAX_NAME));
  return names;
}

/** Lists the items by name. */
export async function listItems(tx: ReadTx): Promise<StoredItem[]> {
  const all = (await items.list(tx, NO_AGENT)).map(({ value }) => known(value));
  return all.toSorted((a, b) => a.name.localeCompare(b.name));
}

export async function openItem(key: VaultKey, stored: StoredItem): Promise<Item> {
  const { id, type, name, labels, sealed } = stored;
  const json = await decrypt(key.aes, context(stored), sealed).catch(() => {
    throw new Error(`“${name}” is damaged. Delete it and add it again, or restore a backup.`);
  });
  return { id, type, name, fields: JSON.parse(json), ...(labels && { labels }) };
}

function checkItem(item: Item): Item {
  if (!kindOf(item.type)?.stored) throw new Error("The vault cannot keep an item of this type.");
  if (!item.id || !item.name || item.name.length > MAX_NAME) {
    throw new Error(`An item needs a name of at most ${MAX_NAME} characters.`);
  }
  checkValues(item.fields);
  return item;
}

async function sealItem(key: VaultKey, item: Item): Promise<StoredItem> {
  const { id, type, name, labels, fields: values } = checkItem(item);
  const clear = { version: FORMAT, id, type, name, keys: Object.keys(values), ...(labels && { labels }) };
  return { ...clear, sealed: await encrypt(key.aes, context(clear), JSON.stringify(values)) };
}

const log = (tx: Tx, outcome: string, title: string) =>
  appendLog(tx, undefined, { kind: "vault", outcome, title });

async function requireLock(tx: ReadTx, id: string | undefined) {
  if ((await getLock(tx))?.id !== id) throw new Error("The vault's lock was changed meanwhile. Try again.");
}

/** Reads an item again once the vault is unlocked: the copy on screen may be from before an edit or a new lock. */
export function currentItem(key: VaultKey, { id, name }: StoredItem): Promise<StoredItem> {
  return read(async (tx) => {
    await requireLock(tx, key.lock.id);
    const stored = await items.get(tx, NO_AGENT, id);
    if (!stored) throw new Error(`“${name}” was deleted meanwhile.`);
    return known(stored);
  });
}

/** Encrypts items now, and returns the step that stores them, each in place of any with its id. */
export async function prepareSave(key: VaultKey, added: Item[]): Promise<(tx: Tx) => Promise<void>> {
  const sealed = await Promise.all(added.map((item) => sealItem(key, item)));
  return async (tx) => {
    await requireLock(tx, key.lock.id);
    for (const item of sealed) {
      const before = await items.get(tx, NO_AGENT, item.id);
      if (before) known(before);
      await items.put(tx, NO_AGENT, item.id, item);
      await revision.put(tx, (await getRevision(tx)) + 1);
      await log(tx, before ? "changed" : "added", `Vault item “${item.name}”`);
    }
  };
}

export const saveItem = async (key: VaultKey, item: Item) => write(await prepareSave(key, [item]));

export function deleteItem({ id, name }: Pick<Item, "id" | "name">) {
  return write(async (tx) => {
    await items.delete(tx, NO_AGENT, id);
    await log(tx, "deleted", `Vault item “${name}”`);
  });
}

export async function exportItems(key: VaultKey): Promise<Item[]> {
  return Promise.all((await read(listItems)).map((stored) => openItem(key, stored)));
}

const texts = (json: unknown): Values =>
  Object.fromEntries(Object.entries(fields(json)).map(([key, value]) => [key, text(value)]));

/** Reads what exportItems gave, and throws if it is anything else. */
export function readItems(json: unknown): Item[] {
  return list(json)
    .map(fields)
    .map((item) => {
      const [id, type, name] = [text(item.id), text(item.type), text(item.name)];
      return checkItem({
        id,
        type,
        name,
        fields: texts(item.fields),
        ...(item.labels !== undefined && { labels: texts(item.labels) }),
      });
    });
}

/** Puts the vault under `key`: for the first time, or in place of `old`, whose items it encrypts again. */
export async function installLock(key: VaultKey, old?: VaultKey) {
  const before = await read(listItems);
  const after = old
    ? await Promise.all(before.map(async (item) => sealItem(key, await openItem(old, item))))
    : [];
  await write(async (tx) => {
    await requireLock(tx, old?.lock.id);
    if (JSON.stringify(await listItems(tx)) !== JSON.stringify(before)) {
      throw new Error("The vault was changed meanwhile. Try again.");
    }
    await storedLock.put(tx, key.lock);
    for (const item of after) await items.put(tx, NO_AGENT, item.id, item);
    await log(tx, "changed", `Vault locked with a ${key.lock.passphrase ? "passphrase" : "passkey"}`);
  });
}

/** Drops the lock and every item. */
export function eraseVault() {
  return write(async (tx) => {
    // The passkey also guards the agents' rules, so erasing must not be a way around it.
    if ((await listAgents(tx)).length > 0) await requireOwner(tx);
    for (const { id } of await listItems(tx)) await items.delete(tx, NO_AGENT, id);
    await storedLock.delete(tx);
    await log(tx, "erased", "Vault erased");
  });
}
