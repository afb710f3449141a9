// Gives a test an empty database and paired agents.
import "fake-indexeddb/auto";
import { installFeatures } from "../features/list.ts";
import { randomBytes } from "../protocol/bytes.ts";
import { deriveKeys, newSigningKey } from "../protocol/envelope.ts";
import { allFeatures } from "../shell/features.ts";
import { disconnect, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";

installFeatures(allFeatures);

export function resetStorage() {
  disconnect();
  globalThis.indexedDB = new IDBFactory();
}

export async function addAgent(overrides: Partial<Agent> = {}, master = randomBytes(32)): Promise<Agent> {
  const agent: Agent = {
    id: crypto.randomUUID(),
    relay: "http://127.0.0.1",
    token: "token",
    name: "laptop",
    state: "paired",
    signingKey: (await newSigningKey()).signingKey,
    keys: await deriveKeys(master),
    createdAt: Date.now(),
    pairedAt: Date.now(),
    ...overrides,
  };
  await write((tx) => tx.objectStore("agents").add(agent));
  return agent;
}
