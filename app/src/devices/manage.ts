// The owner's changes to an agent's devices, and what the agent reports of them.
import { cleanName, lookOf } from "../agents/name.ts";
import type { Handler, Notice } from "../features/feature.ts";
import { requireOwner } from "../features/owner.ts";
import { fields, list, number, text } from "../protocol/json.ts";
import { getPolicy, publish } from "../rules/policy.ts";
import { getAgent, listAgents } from "../storage/agents.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { checkRoom, closeInvitation, getInvitation } from "./invite.ts";
import { type Device, type DeviceList, getDevices, otherPeople, putDevices } from "./list.ts";
import { isUnrevoked, revokeAfter, revokeLater } from "./revoke.ts";

/** A list lasts a week, and is renewed well before. */
const RENEW_MS = 24 * 3600 * 1000;

interface Report {
  format: 1;
  at: number;
  policyVersion: number;
  lapsed: boolean;
  devices: { channel: string; state: string; pause: number }[];
}

const reports = records<Report>("devices-report");

export const titleOf = ({ name, person }: Device, { owner }: DeviceList) => `${name} (${person || owner})`;

const nextVersion = async (tx: ReadTx, agentId: string) => (await getPolicy(tx, agentId)).version + 1;

export interface Admission {
  /** The code that the owner compared. */
  code: string;
  /** Empty for the owner's own device. */
  person: string;
  name: string;
  /** What the others call the owner. */
  owner: string;
}

/** One person under two names would count as two, so a name that looks like a known one is that one. */
function personNamed(typed: string, devices: DeviceList): string {
  const look = lookOf(cleanName(typed));
  if (!look) throw new Error("Say whose device it is.");
  if (look === lookOf(devices.owner))
    throw new Error("That is your own name. Choose “Mine”, or another name.");
  return otherPeople(devices).find((known) => lookOf(known) === look) ?? cleanName(typed);
}

export async function admit(tx: Tx, agent: Agent, admission: Admission) {
  const candidate = (await getInvitation(tx, agent.id))?.candidate;
  if (candidate?.code !== admission.code) throw new Error("This invitation has ended. Start a new one.");
  await checkRoom(tx, agent);
  const [name, owner] = [cleanName(admission.name), cleanName(admission.owner)];
  if (!name || !owner) throw new Error(name ? "Give your own name." : "Give the device a name.");
  const devices = { ...(await getDevices(tx, agent.id)), owner };
  if (otherPeople(devices).some((person) => lookOf(person) === lookOf(owner)))
    throw new Error("Someone else here has that name. Choose another for yourself.");
  if (devices.guests.some((guest) => guest.channel === candidate.channel))
    throw new Error("The relay gave it a channel that is already on the list. Start a new invitation.");
  const person = admission.person && personNamed(admission.person, devices);
  await requireOwner(tx);
  const { channel, key, token, code } = candidate;
  const version = await nextVersion(tx, agent.id);
  const device = { channel, key, token, code, person, name, cleared: 0, version };
  await putDevices(tx, agent.id, { ...devices, guests: [...devices.guests, device] });
  await closeInvitation(tx, agent.id, true);
  await publish(tx, agent.id, {});
  const title = `Admitted ${titleOf(device, devices)}`;
  await appendLog(tx, agent, { kind: "device", outcome: "added", title, detail: `Its code is ${code}.` });
}

const revoke = (tx: Tx, { relay }: Agent, { channel, token }: Device) =>
  revokeLater(tx, { id: channel, relay, token });

export async function removeDevice(tx: Tx, agent: Agent, channel: string) {
  const devices = await getDevices(tx, agent.id);
  const device = devices.guests.find((guest) => guest.channel === channel);
  if (!device) return;
  await putDevices(tx, agent.id, {
    ...devices,
    guests: devices.guests.filter((guest) => guest !== device),
    removed: [
      ...(await unconfirmedRemovals(tx, agent.id)),
      { ...device, version: await nextVersion(tx, agent.id) },
    ],
  });
  await publish(tx, agent.id, {});
  await revoke(tx, agent, device);
  await appendLog(tx, agent, {
    kind: "device",
    outcome: "removed",
    title: `Removed ${titleOf(device, devices)}`,
  });
}

/** Ends the guests' channels with the owner's own. */
export async function dropGuests(tx: Tx, agent: Agent) {
  for (const device of (await getDevices(tx, agent.id)).guests) await revoke(tx, agent, device);
  await closeInvitation(tx, agent.id);
}

/** Signs the list afresh, if there is one and it is over a day old. */
export async function renew(tx: Tx, agentId: string) {
  if ((await getDevices(tx, agentId)).guests.length === 0) return;
  if (Math.abs(Date.now() - (await getPolicy(tx, agentId)).madeAt) > RENEW_MS) await publish(tx, agentId, {});
}

export async function renewAll(tx: Tx) {
  for (const { id, state } of await listAgents(tx)) if (state === "paired") await renew(tx, id);
}

/** The removed devices that the agent may still listen to, or the relay still serve. */
export async function unconfirmedRemovals(tx: ReadTx, agentId: string): Promise<Device[]> {
  const reported = (await reports.get(tx, agentId))?.policyVersion ?? 0;
  const held = Math.max((await getPolicy(tx, agentId)).held, reported);
  const unconfirmed: Device[] = [];
  for (const device of (await getDevices(tx, agentId)).removed)
    if (device.version > held || (await isUnrevoked(tx, device.channel))) unconfirmed.push(device);
  return unconfirmed;
}

/** Anything but `unconfirmed` is the agent's word. */
export type Standing = "unconfirmed" | "lapsed" | "paired" | "unpaired" | "gone";

export async function standingOf(tx: ReadTx, agentId: string, device: Device): Promise<Standing> {
  const report = await reports.get(tx, agentId);
  const state = report?.devices.find(({ channel }) => channel === device.channel)?.state;
  if (!report || report.policyVersion < device.version) return "unconfirmed";
  if (report.lapsed) return "lapsed";
  return (["paired", "unpaired", "gone"] as const).find((known) => known === state) ?? "unconfirmed";
}

/** Reports whether anyone but the owner is listed, and not known to be unable to answer. */
export async function hasOtherPerson(tx: ReadTx, agentId: string): Promise<boolean> {
  const others = (await getDevices(tx, agentId)).guests.filter(({ person }) => person);
  const standings = await Promise.all(others.map((device) => standingOf(tx, agentId, device)));
  return standings.some((standing) => standing !== "gone" && standing !== "unpaired");
}

/** Makes the guests' pauses the policy's own, in the version that clears them. Only the owner's Resume ends that. */
async function takeOverPauses(tx: Tx, agent: Agent, report: Report): Promise<Notice | void> {
  const devices = await getDevices(tx, agent.id);
  const pauseOf = (device: Device) =>
    report.devices.find(({ channel }) => channel === device.channel)?.pause ?? 0;
  const pausing = devices.guests.filter((device) => pauseOf(device) > device.cleared);
  if (pausing.length === 0) return;
  const guests = devices.guests.map((device) => ({
    ...device,
    cleared: Math.max(device.cleared, pauseOf(device)),
  }));
  await putDevices(tx, agent.id, { ...devices, guests });
  await publish(tx, agent.id, { paused: true });
  const who = pausing.map((device) => titleOf(device, devices)).join(", ");
  const title = `${agent.name} was paused from ${who}`;
  await appendLog(tx, agent, { kind: "agent", outcome: "paused", title });
  return { title, body: "Only you can resume it.", path: "/" };
}

export const receiveReport: Handler = ({ agent: { id }, message }) => {
  const report: Report = {
    format: 1,
    at: number(message.at),
    policyVersion: number(message.policyVersion),
    lapsed: message.lapsed === true,
    devices: list(message.devices)
      .map(fields)
      .map(({ channel, state, pause }) => ({
        channel: text(channel),
        state: text(state),
        pause: Number.isSafeInteger(pause) ? number(pause) : 0,
      })),
  };
  return async (tx) => {
    const agent = await getAgent(tx, id);
    if (!agent) return;
    if (isNewer(report, await reports.get(tx, id))) await reports.put(tx, id, "", report);
    const paused = await takeOverPauses(tx, agent, report);
    await renew(tx, id);
    // The relay is back, if it was away when a device was removed.
    revokeAfter(tx);
    if (paused || !report.lapsed) return paused;
    const body = "It had lapsed, so only this device could answer. Open the app to see that it is renewed.";
    return {
      title: `${agent.name}’s list of devices`,
      body,
      path: `/agents/${encodeURIComponent(id)}/devices`,
    };
  };
};

type Dated = Pick<Report, "at" | "policyVersion">;

/** Messages come in any order. A later policy comes first, since the agent's clock may be set back. */
export const isNewer = (news: Dated, held?: Dated) =>
  !held || (news.policyVersion - held.policyVersion || news.at - held.at) >= 0;
