// Channels that the owner has ended, kept until the relay has been told.
import { type Channel, deleteChannel } from "../protocol/relay.ts";
import { read, type ReadTx, type Tx, write } from "../storage/db.ts";
import { NO_AGENT, records } from "../storage/records.ts";

const due = records<Channel & { format: 1 }>("devices-revoke");

export const isUnrevoked = async (tx: ReadTx, id: string) => Boolean(await due.get(tx, NO_AGENT, id));

/** Has a channel revoked once the transaction commits, or at a later resume if the relay is away. */
export async function revokeLater(tx: Tx, { id, relay, token }: Channel) {
  await due.put(tx, NO_AGENT, id, { format: 1, id, relay, token });
  revokeAfter(tx);
}

export const revokeAfter = (tx: Tx) => void tx.done.then(revokeDue).catch(() => {});

export async function revokeDue() {
  const revoke = async (channel: Channel) => {
    await deleteChannel(channel);
    await write((tx) => due.delete(tx, NO_AGENT, channel.id));
  };
  await Promise.allSettled((await read((tx) => due.list(tx))).map(({ value }) => revoke(value)));
}
