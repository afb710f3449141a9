// The one database, shared by every tab and the service worker.
import { type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { migrations, type Schema, type StoreName } from "./schema.ts";

export const DATABASE = "agent-constitution";

/** A transaction over every store. It commits when it goes idle, so await nothing but storage inside one. */
export type Tx = IDBPTransaction<Schema, StoreName[], "readwrite">;
export type ReadTx = IDBPTransaction<Schema, StoreName[], "readonly" | "readwrite">;

export class NewerDataError extends Error {
  constructor() {
    super("A newer version of the app wrote the data on this phone. Nothing was changed. Update the app.");
  }
}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function connect() {
  try {
    return await openDB<Schema>(DATABASE, migrations.length, {
      upgrade(db, from, _to, tx) {
        for (const migrate of migrations.slice(from)) migrate(db, tx);
      },
      blocking: disconnect,
      terminated: disconnect,
    });
  } catch (error) {
    connection = undefined;
    throw error instanceof DOMException && error.name === "VersionError" ? new NewerDataError() : error;
  }
}

/** Closes the connection once its transactions end. The next use opens another. */
export function disconnect() {
  connection?.then((db) => db.close()).catch(() => {});
  connection = undefined;
}

async function begin<Mode extends "readonly" | "readwrite">(mode: Mode) {
  const start = async () => {
    const db = await (connection ??= connect());
    return db.transaction([...db.objectStoreNames], mode, { durability: "strict" });
  };
  try {
    return await start();
  } catch {
    // iOS drops the connection of a suspended app without telling it.
    disconnect();
    return start();
  }
}

export async function read<T>(query: (tx: ReadTx) => Promise<T>): Promise<T> {
  const tx = await begin("readonly");
  // A read that fails rejects its own request, so there is no commit to wait for.
  tx.done.catch(() => {});
  return query(tx);
}

/** Stops a change that needs a proof which takes too long to get inside a transaction. */
export class ProofNeeded extends Error {
  /** Gets the proof, or throws. */
  readonly prove: () => Promise<unknown>;

  constructor(prove: () => Promise<unknown>) {
    super("This change needs a proof.");
    this.prove = prove;
  }
}

const proven = new WeakSet<Tx>();

export const isProven = (tx: Tx) => proven.has(tx);

/**
 * Makes all of a change or, if it throws, none of it. Then it tells every tab. A change that throws ProofNeeded
 * is undone, and runs once more when the proof has been given.
 */
export async function write<T>(change: (tx: Tx) => Promise<T>): Promise<T> {
  try {
    return await commit(change);
  } catch (error) {
    if (!(error instanceof ProofNeeded)) throw error;
    await error.prove();
    return commit((tx) => {
      proven.add(tx);
      return change(tx);
    });
  }
}

async function commit<T>(change: (tx: Tx) => Promise<T>): Promise<T> {
  const tx = await begin("readwrite");
  try {
    const [result] = await Promise.all([change(tx), tx.done]);
    announce();
    return result;
  } catch (error) {
    try {
      tx.abort();
    } catch {
      // It has already ended.
    }
    throw error;
  }
}

/** Has every tab read again. */
export function announce() {
  const channel = new BroadcastChannel(DATABASE);
  channel.postMessage("changed");
  channel.close();
}

/** Calls `listener` after each write, whoever made it, until the returned function is called. */
export function onChange(listener: () => void): () => void {
  const channel = new BroadcastChannel(DATABASE);
  channel.addEventListener("message", listener);
  return () => channel.close();
}

/** The range of every array key that starts with `parts`. */
export const startingWith = (...parts: string[]) => IDBKeyRange.bound(parts, [...parts, []]);
