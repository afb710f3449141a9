// What an agent warns of that needs no answer. The newest of each kind stays until it is dismissed or outdated.
import type { Handler } from "../features/feature.ts";
import { text } from "../protocol/json.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import { denyingAll } from "./presence.ts";

const LIFE_SECONDS = 7 * 24 * 3600;
const MAX_TEXT = 1000;

export interface Warning {
  /** rules: it cannot use them. flood: so many requests wait that it refuses further calls. */
  kind: "rules" | "flood" | "other";
  text: string;
  sentAt: number;
}

const warnings = records<Warning>("agent-warning");

export const listWarnings = async (tx: ReadTx, agentId: string) =>
  (await warnings.list(tx, agentId)).map(({ value }) => value);

export const dismissWarning = (tx: Tx, agentId: string, kind: Warning["kind"]) =>
  warnings.delete(tx, agentId, kind);

export function warningTitle(agent: Agent, { kind }: Warning): string {
  if (kind === "rules") return denyingAll(agent);
  return kind === "flood" ? `${agent.name} is asking too much at once` : `${agent.name} has a warning`;
}

/** Handles agent_alert. */
export const receiveWarning: Handler = ({ agent, message, sentAt }) => {
  const warning: Warning = {
    kind: message.kind === "rules" || message.kind === "flood" ? message.kind : "other",
    text: text(message.text).slice(0, MAX_TEXT),
    sentAt: sentAt(LIFE_SECONDS),
  };
  const title = warningTitle(agent, warning);
  return async (tx) => {
    await warnings.put(tx, agent.id, warning.kind, warning);
    await appendLog(tx, agent, { kind: "alert", outcome: "raised", title, detail: warning.text });
    return { title, body: excerpt(warning.text, 180), path: "/" };
  };
};

/** A heartbeat says whether the rules can be used, so it takes the place of an earlier warning about them. */
export async function outdateWarnings(tx: Tx, agentId: string, heartbeatSentAt: number) {
  const warning = await warnings.get(tx, agentId, "rules");
  if (warning && warning.sentAt < heartbeatSentAt) await dismissWarning(tx, agentId, "rules");
}
