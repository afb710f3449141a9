import { requireOwner } from "../features/owner.ts";
import { VERSION } from "../protocol/envelope.ts";
import { health, type Setup } from "../protocol/relay.ts";
import { write } from "../storage/db.ts";
import { setting } from "../storage/records.ts";

/** The relay that new pairings use. Each agent keeps the one that it was paired on. */
export const relaySetup = setting<Setup>("relay");

/** Checks a relay and its key, and only then keeps them. */
export async function connectRelay(setup: Setup): Promise<void> {
  const { protocol, keyValid } = await health(setup);
  if (protocol === 0) throw new Error("There is no relay at that address. Check the setup string.");
  if (protocol !== VERSION) {
    throw new Error(`That relay speaks protocol ${protocol}, and this app ${VERSION}. Update the older one.`);
  }
  if (!keyValid) throw new Error("The relay does not accept that key. Copy its setup string again.");
  await write(async (tx) => {
    await requireOwner(tx);
    await relaySetup.put(tx, setup);
  });
}
