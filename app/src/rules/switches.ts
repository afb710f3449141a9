// The owner's switches for a whole agent. Each change is logged in the transaction that queues it.
import { requireOwner } from "../features/owner.ts";
import type { Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import type { Agent } from "../storage/schema.ts";
import { getPolicy, type Policy, publish } from "./policy.ts";

/** An agent ignores a time more than 12 hours ahead, so the longest leaves room for its clock to be slow. */
export const DESK_HOURS = [1, 4, 10];

export const isAtDesk = ({ deskUntil = 0 }: Policy, now = Date.now()) => deskUntil > now;

const log = (tx: Tx, agent: Agent, title: string, on: boolean, detail = "") =>
  appendLog(tx, agent, { kind: "rule", outcome: on ? "enabled" : "disabled", title, detail });

export async function setPaused(tx: Tx, agent: Agent, paused: boolean) {
  if ((await getPolicy(tx, agent.id)).paused === paused) return;
  if (!paused) await requireOwner(tx);
  await publish(tx, agent.id, { paused });
  const [outcome, verb] = paused ? ["paused", "Paused"] : ["resumed", "Resumed"];
  await appendLog(tx, agent, { kind: "agent", outcome, title: `${verb} ${agent.name}` });
}

export async function setAllowOpaque(tx: Tx, agent: Agent, allowOpaque: boolean) {
  if (allowOpaque) await requireOwner(tx);
  await publish(tx, agent.id, { allowOpaque });
  await log(tx, agent, "Ask about hidden commands", !allowOpaque);
}

export async function setSectionOnly(tx: Tx, agent: Agent, sectionOnly: boolean) {
  if (sectionOnly) await requireOwner(tx);
  await publish(tx, agent.id, { sectionOnly });
  await log(tx, agent, "Guard only the rules’ section", sectionOnly);
}

/** Lets the host's own prompt answer for some hours, or with 0 ends that. It ends Away. */
export async function setAtDesk(tx: Tx, agent: Agent, hours: number) {
  if (hours === 0) {
    await publish(tx, agent.id, { deskUntil: undefined });
    return log(tx, agent, "At my desk", false);
  }
  if (!DESK_HOURS.includes(hours)) throw new Error("Choose one of the times that are offered.");
  await requireOwner(tx);
  await publish(tx, agent.id, { deskUntil: Date.now() + hours * 3600_000, away: false });
  await log(tx, agent, "At my desk", true, `For ${hours} h`);
}

/** It ends At my desk. */
export async function setAway(tx: Tx, agent: Agent, away: boolean) {
  await publish(tx, agent.id, { away, ...(away && { deskUntil: undefined }) });
  await log(tx, agent, "Away", away);
}
