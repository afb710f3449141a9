// When each agent was last heard from, and whether its hooks protect it.
import type { Notice } from "../features/feature.ts";
import type { Fields } from "../protocol/json.ts";
import { getPolicy, noteHeld, queueVersion } from "../rules/policy.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";

export interface Problem {
  what: string;
  fix: string;
}

/** A rules file on the agent's machine. */
export interface RuleFile {
  name: string;
  /** The words are a repository's, and not the owner's. */
  project: boolean;
  /** As the agent sent them. */
  rules: Fields[];
  /** How many more were left out for size. */
  omitted: number;
}

export interface Hook {
  host: string;
  name: string;
  /** It has been shown a real tool call. */
  ran: boolean;
  /** Settings that the agent's user cannot change run it. */
  hardened?: boolean;
  problems: Problem[];
}

/** What a heartbeat says, apart from its files. */
export interface Report {
  sequence: number;
  agentTime: number;
  intervalSeconds: number;
  policyVersion: number;
  hooks: Hook[];
  /** Why the agent denies every call. */
  faults: Problem[];
  ruleFiles: RuleFile[];
}

export interface Presence extends Report {
  lastSeen: number;
}

/**
 * unknown: no heartbeat yet. unhooked: no hook is installed. broken: one cannot run. untried: none has run yet.
 * quiet: all was well, but heartbeats have stopped. faulty: it cannot use its rules, and denies every call.
 */
export type Protection = "protected" | "quiet" | "faulty" | "broken" | "untried" | "unhooked" | "unknown";

/** The first release stored neither faults nor rules files. */
const presences = records<Omit<Presence, "faults" | "ruleFiles">>("presence");

export async function getPresence(tx: ReadTx, agentId: string): Promise<Presence | undefined> {
  const stored = await presences.get(tx, agentId);
  return stored && { faults: [], ruleFiles: [], ...stored };
}

/** Three heartbeats were missed, and at least a quarter of an hour has passed. */
export const isQuiet = ({ lastSeen, intervalSeconds }: Presence, now = Date.now()) =>
  now - lastSeen > Math.max(3 * intervalSeconds, 900) * 1000;

export const isHardened = (hooks: Hook[], host: string) =>
  hooks.some((hook) => hook.host === host && hook.hardened && hook.problems.length === 0);

function hookState({ hooks, faults }: Report): Protection {
  if (faults.length > 0) return "faulty";
  if (hooks.length === 0) return "unhooked";
  if (hooks.some(({ problems }) => problems.length > 0)) return "broken";
  return hooks.some(({ ran }) => ran) ? "protected" : "untried";
}

export function protection(presence: Presence | undefined, now = Date.now()): Protection {
  if (!presence) return "unknown";
  const state = hookState(presence);
  return state === "protected" && isQuiet(presence, now) ? "quiet" : state;
}

/**
 * Stores the newest report. `claimed` is when the relay says that it was sent.
 *
 * A relay could hold heartbeats back, and hand them out later as new. So last-seen moves on no further than the
 * agent's own clock has, which needs the two clocks to run alike but not to agree.
 */
export async function notePresence(
  tx: Tx,
  agent: Agent,
  report: Report,
  claimed: number,
): Promise<Notice | void> {
  const last = await getPresence(tx, agent.id);
  const policy = await getPolicy(tx, agent.id);
  const current = report.policyVersion === policy.version;
  const byAgent = last ? last.lastSeen + Math.max(report.agentTime - last.agentTime, 0) : claimed;
  // An agent that holds a policy was alive after that policy was made.
  const lastSeen = Math.min(Math.max(byAgent, current ? policy.madeAt : 0), claimed);
  await presences.put(tx, agent.id, "", { ...report, lastSeen });
  await noteHeld(tx, agent.id, report.policyVersion, claimed);
  // A clock that was reset looks the same as such a relay. Only a live agent can confirm a new version.
  if (current && claimed - lastSeen > report.intervalSeconds * 1500) await queueVersion(tx, agent.id, {});

  return tellOfChange(tx, agent, last && hookState(last), report);
}

/** Tells the owner when an agent starts to deny everything, or its hooks stop holding calls. */
async function tellOfChange(tx: Tx, agent: Agent, was: Protection | undefined, report: Report) {
  const raise = async (title: string, body: string, causes: string[]): Promise<Notice> => {
    await appendLog(tx, agent, { kind: "alert", outcome: "raised", title, detail: causes.join("\n") });
    return { title, body, path: `/agents/${encodeURIComponent(agent.id)}` };
  };
  const is = hookState(report);
  if (is === was) return undefined;
  if (is === "faulty") {
    const causes = report.faults.map(({ what }) => what);
    return raise(denyingAll(agent), "It cannot use its rules.", causes);
  }
  if (was !== "protected") return undefined;
  const causes = report.hooks.flatMap(({ name, problems }) => problems.map(({ what }) => `${name}: ${what}`));
  return raise(`${agent.name} is no longer protected`, "Its hook is not holding tool calls.", causes);
}

export const denyingAll = (agent: Agent) => `${agent.name} is denying every call`;
