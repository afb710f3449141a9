// The owner's side of an invitation. Each step is stored, since the owner leaves the app to pass the link on.
import { fromBase64, randomBytes } from "../protocol/bytes.ts";
import { VERSION } from "../protocol/envelope.ts";
import { text } from "../protocol/json.ts";
import { openPairing, RelayError, type Setup } from "../protocol/relay.ts";
import { relaySetup } from "../settings/relay.ts";
import { read, type ReadTx, type Tx, write } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { deviceCode, GUEST_MARK, INVITATION_SECONDS, keepTrying, type Line, linkOf } from "./invitation.ts";
import { receiveOn, SECRET_LENGTH, sendOn } from "./invitation.ts";
import { type Device, getDevices, MAX_DEVICES } from "./list.ts";
import { revokeLater } from "./revoke.ts";

/** A device that took an invitation, and is not admitted yet. */
export type Candidate = Pick<Device, "channel" | "key" | "token" | "code"> & { slot: string };

export interface Invitation {
  format: 1;
  line: Line;
  link: string;
  endsAt: number;
  candidate?: Candidate;
}

const invitations = records<Invitation>("devices-invitation");

export const getInvitation = (tx: ReadTx, agentId: string) => invitations.get(tx, agentId);

export const isOwnInvitation = async (tx: ReadTx, link: string) =>
  (await invitations.list(tx)).some(({ value }) => value.link === link);

/** Ends an agent's invitation, and its candidate's channel unless that was admitted. */
export async function closeInvitation(tx: Tx, agentId: string, admitted = false) {
  const invitation = await getInvitation(tx, agentId);
  if (!invitation) return;
  const { line, candidate } = invitation;
  await revokeLater(tx, line);
  if (candidate && !admitted)
    await revokeLater(tx, { id: candidate.channel, relay: line.relay, token: candidate.token });
  await invitations.delete(tx, agentId);
}

export async function checkRoom(tx: ReadTx, agent: Agent) {
  if ((await getDevices(tx, agent.id)).guests.length + 1 >= MAX_DEVICES)
    throw new Error(`An agent can have ${MAX_DEVICES} devices. Remove one first.`);
}

async function setupFor(tx: ReadTx, agent: Agent): Promise<Setup> {
  const setup = await relaySetup.get(tx);
  if (setup?.relay === agent.relay) return setup;
  throw new Error(`This agent is on ${new URL(agent.relay).host}. Connect that relay in Settings first.`);
}

/** Opens an invitation, in place of any other. */
export async function invite(agent: Agent) {
  await read((tx) => checkRoom(tx, agent));
  const { slot, channel } = await openPairing(await read((tx) => setupFor(tx, agent)), "invitation");
  const secret = randomBytes(SECRET_LENGTH);
  await write(async (tx) => {
    await closeInvitation(tx, agent.id);
    await invitations.put(tx, agent.id, "", {
      format: 1,
      line: { ...channel, secret },
      link: linkOf(agent.relay, slot, secret),
      endsAt: Date.now() + INVITATION_SECONDS * 1000,
    });
  });
}

/** Opens a pairing with a guest's offer. Of several tabs, or several offers, the first to be stored stands. */
async function takeOffer(agent: Agent, { line }: Invitation, offer: string) {
  const key = new RegExp(`^${VERSION}\\.[\\w-]{87}\\.([\\w-]{87})\\${GUEST_MARK}$`).exec(offer)?.[1];
  if (!key) throw new Error("The other device’s app is of another version. Update both, and try again.");
  const { slot, channel } = await openPairing(await read((tx) => setupFor(tx, agent)), offer);
  const code = await deviceCode(channel.id, fromBase64(key));
  await write(async (tx) => {
    const stored = await getInvitation(tx, agent.id);
    if (stored?.line.id !== line.id || stored.candidate) return revokeLater(tx, channel);
    const candidate = { slot, channel: channel.id, token: channel.token, key, code };
    await invitations.put(tx, agent.id, "", { ...stored, candidate });
  });
}

/** A relay that is away for a moment is tried again. */
export function unlessPassing(error: unknown): undefined {
  if (error instanceof RelayError && (error.status === 0 || error.status >= 429)) return undefined;
  throw error;
}

/** Waits for a device to take the invitation, and gives it its channel. */
export async function serveInvitation(agent: Agent, { line, endsAt }: Invitation, stop: AbortSignal) {
  async function step() {
    const invitation = await read((tx) => getInvitation(tx, agent.id));
    if (invitation?.line.id !== line.id) return true;
    if (invitation.candidate) {
      const { slot, channel, token } = invitation.candidate;
      await sendOn(line, { type: "guest_channel", slot, channelId: channel, token, agent: agent.name });
      return true;
    }
    const offered = await receiveOn(line, "guest_offer", stop);
    if (!offered || Date.now() > endsAt) return undefined;
    await takeOffer(agent, invitation, text(offered.offer));
    return step();
  }
  await keepTrying(endsAt, stop, () => step().catch(unlessPassing));
}
