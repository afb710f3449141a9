// The owner's list of an agent's further devices, which every policy carries.
import type { ReadTx, Tx } from "../storage/db.ts";
import { records } from "../storage/records.ts";

/** It counts the owner's own. */
export const MAX_DEVICES = 5;
const LIFE_MS = 7 * 24 * 3600 * 1000;

export interface Device {
  channel: string;
  /** Its public key, in base64url. */
  key: string;
  /** Whose it is. Empty means the owner's. */
  person: string;
  name: string;
  /** The number of its last pause that the owner has taken over. */
  cleared: number;
  /** The rest stays on this phone. The token revokes its channel, and opens no message. */
  token: string;
  code: string;
  /** The first version of the policy that lists it or, once it is removed, that does not. */
  version: number;
}

export interface DeviceList {
  format: 1;
  /** The owner's name, for the others to read. */
  owner: string;
  guests: Device[];
  /** Kept until the agent is known to have dropped them. */
  removed: Device[];
}

const lists = records<DeviceList>("devices");

export const getDevices = async (tx: ReadTx, agentId: string): Promise<DeviceList> =>
  (await lists.get(tx, agentId)) ?? { format: 1, owner: "Owner", guests: [], removed: [] };

/** A change to `owner` or `guests` must be followed by a new version of the policy. */
export const putDevices = (tx: Tx, agentId: string, list: DeviceList) => lists.put(tx, agentId, "", list);

/** The people besides the owner. */
export const otherPeople = ({ guests }: DeviceList) =>
  [...new Set(guests.map(({ person }) => person))].filter(Boolean);

/** The policy's `devices`, for the version that was made at `madeAt`. So each version renews the list. */
export async function devicesForPolicy(tx: ReadTx, agentId: string, madeAt: number) {
  const { owner, guests } = await getDevices(tx, agentId);
  if (guests.length === 0) return undefined;
  const listed = guests.map(({ channel, key, person, name, cleared }) => ({
    channel,
    key,
    person,
    name,
    cleared,
  }));
  return { owner, until: madeAt + LIFE_MS, guests: listed };
}
