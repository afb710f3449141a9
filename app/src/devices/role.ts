import { relaySetup } from "../settings/relay.ts";
import type { ReadTx } from "../storage/db.ts";

/** Reports whether this device has no relay or agent of its own, so that the owner's screens are of no use. */
export async function isGuestOnly(tx: ReadTx): Promise<boolean> {
  if (await relaySetup.get(tx)) return false;
  return (await tx.objectStore("agents").getAll()).every(({ guest }) => guest);
}
