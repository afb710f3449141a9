import { isProven, ProofNeeded, type Tx } from "../storage/db.ts";
import { getLock } from "../vault/lock.ts";
import { verifyWith } from "../vault/passkey.ts";

/**
 * Every edit that gives an agent more freedom calls this, so that no screen can forget to. If the owner has a
 * passkey, `write` asks for it, and either goes through with the edit or throws NotVerified.
 */
export async function requireOwner(tx: Tx): Promise<void> {
  const passkey = (await getLock(tx))?.passkey;
  if (passkey !== undefined && !isProven(tx)) throw new ProofNeeded(() => verifyWith(passkey));
}
