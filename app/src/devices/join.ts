// A new device's side of an invitation, up to the code that it shows. From there it pairs as any device does.
import { takeName } from "../agents/lifecycle.ts";
import { cleanName } from "../agents/name.ts";
import { firstRunStep } from "../onboarding/progress.ts";
import { newSigningKey } from "../protocol/envelope.ts";
import { text } from "../protocol/json.ts";
import { newHandshake, offer } from "../protocol/pairing.ts";
import { checkSlot, claimPairing, isUnauthorized, RelayError } from "../protocol/relay.ts";
import { read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { deviceCode, GUEST_MARK, INVITATION_SECONDS, keepTrying, linkOf, parseLink } from "./invitation.ts";
import { receiveOn, sendOn } from "./invitation.ts";
import { isOwnInvitation, unlessPassing } from "./invite.ts";

const SPENT =
  "This invitation was already used, was cancelled or is over five minutes old. Ask for a new one.";

function explain(error: unknown): never {
  const spent = isUnauthorized(error) || (error instanceof RelayError && error.code === "unknown_code");
  throw spent ? new Error(SPENT) : error;
}

/** Spends an invitation, and returns the id of the agent-to-be, which holds the codes. */
export async function join(link: string, stop: AbortSignal): Promise<string> {
  const { relay, slot, secret } = parseLink(link);
  if (await read((tx) => isOwnInvitation(tx, linkOf(relay, slot, secret))))
    throw new Error("This device made that invitation. Open it on the other one.");
  const { signingKey, publicKey } = await newSigningKey();
  const handshake = newHandshake(publicKey);
  const message = { type: "guest_offer", offer: (await offer(handshake)) + GUEST_MARK } as const;
  const line = { ...(await claimPairing(relay, slot).catch(explain)), secret };
  let sent = false;
  async function exchange() {
    if (!sent) await sendOn(line, message);
    sent = true;
    return receiveOn(line, "guest_channel", stop);
  }
  const until = Date.now() + INVITATION_SECONDS * 1000;
  const given = await keepTrying(until, stop, () => exchange().catch(unlessPassing)).catch(explain);
  if (!given) throw new Error("The owner’s app did not answer in time. Ask for a new invitation.");
  const id = text(given.channelId);
  const agent: Omit<Agent, "name"> = {
    id,
    relay,
    token: text(given.token),
    state: "offered",
    signingKey,
    offer: { code: `CLAW-${checkSlot(text(given.slot))}${handshake.password}`, handshake },
    createdAt: Date.now(),
    allowPlain: false,
    guest: { code: await deviceCode(id, publicKey) },
  };
  await write(async (tx) => {
    const name = await takeName(tx, cleanName(text(given.agent)) || "Agent", id);
    await tx.objectStore("agents").add({ ...agent, name });
    // A first run that is under way would cover the codes.
    await firstRunStep.put(tx, "done");
  });
  return id;
}
