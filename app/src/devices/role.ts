import { relaySetup } from "../settings/relay.ts";
import type { ReadTx } from "../storage/db.ts";

/** Reports whether this device only answers for other people's agents, so that the owner's screens are of no use. */
export async function isGuestOnly(tx: ReadTx): Promise<boolean> {
  if (await relaySetup.get(tx)) return false;
  const agents = await tx.objectStore("agents").getAll();
  return agents.length > 0 && agents.every(({ guest }) => guest);
}
