// This device as a guest of someone's agent: what it is shown, and its pause.
import { cleanName } from "../agents/name.ts";
import type { Handler } from "../features/feature.ts";
import { enqueue } from "../inbox/outbox.ts";
import { type Fields, fields, list, number, text } from "../protocol/json.ts";
import { listUnsettled } from "../requests/store.ts";
import { updateAgent } from "../storage/agents.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { isNewer } from "./manage.ts";

const PAUSE_LIFE_SECONDS = 7 * 24 * 3600;

/** The agent's word on how things stand. The first one shows that the owner has admitted this device. */
export interface View {
  format: 1;
  at: number;
  policyVersion: number;
  person: string;
  /** The owner first. */
  people: string[];
  until: number;
  paused: boolean;
  /** The highest of this device's pauses that the agent knows of. */
  pause: number;
  rules: Fields[];
  omitted: number;
}

const views = records<View>("guest-view");
const pauses = records<{ format: 1; number: number }>("guest-pause");

export const receiveView: Handler = ({ agent, message }) => {
  if (!agent.guest) throw new Error("this device is the owner's");
  const view: View = {
    format: 1,
    at: number(message.at),
    policyVersion: number(message.policyVersion),
    person: cleanName(text(message.person)),
    people: list(message.people).map(text).map(cleanName),
    until: number(message.until),
    paused: message.paused === true,
    pause: number(message.pause),
    rules: list(message.rules).map(fields),
    omitted: number(message.omitted),
  };
  return async (tx) => {
    if (isNewer(view, await views.get(tx, agent.id))) await views.put(tx, agent.id, "", view);
    // A guest gets no heartbeat, and every agent that has guests tells what became of a request.
    await updateAgent(tx, agent.id, { can: ["outcomes"] });
  };
};

/** `pausing` says that this device's pause is not yet known to have arrived. */
export async function guestState(tx: ReadTx, agentId: string) {
  const view = await views.get(tx, agentId);
  const sent = (await pauses.get(tx, agentId))?.number ?? 0;
  return { view, sent, pausing: sent > (view?.pause ?? 0) };
}

export async function pause(tx: Tx, agent: Agent) {
  const { view, sent } = await guestState(tx, agent.id);
  const next = Math.max(sent, view?.pause ?? 0) + 1;
  await pauses.put(tx, agent.id, "", { format: 1, number: next });
  const message = { type: "device_pause", number: next };
  await enqueue(tx, agent.id, { thread: "pause", id: "pause", message, lifeSeconds: PAUSE_LIFE_SECONDS });
  for (const { id, expiresAt } of await listUnsettled(tx, agent.id)) {
    const lifeSeconds = (expiresAt - Date.now()) / 1000;
    await enqueue(tx, agent.id, {
      thread: id,
      id: `pause.${next}`,
      message: { type: "policy_changed" },
      lifeSeconds,
    });
  }
  await appendLog(tx, agent, { kind: "agent", outcome: "paused", title: `Told ${agent.name} to pause` });
}
