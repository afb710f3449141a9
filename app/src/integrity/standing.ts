import { getAgent } from "../storage/agents.ts";
import type { ReadTx } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { getPresence } from "./presence.ts";
import { alertOf, getReview } from "./review.ts";
import { listWarnings } from "./warnings.ts";

export type Standing = Awaited<ReturnType<typeof standing>>;

/** All that an agent has reported about itself. */
export async function standing(tx: ReadTx, agent: Agent) {
  const [stored, presence, review, warnings] = await Promise.all([
    getAgent(tx, agent.id),
    getPresence(tx, agent.id),
    getReview(tx, agent.id),
    listWarnings(tx, agent.id),
  ]);
  // A request shows that it is there. Only a heartbeat shows that its hooks are.
  const seen = Math.max(presence?.lastSeen ?? 0, stored?.askedAt ?? 0);
  return { agent, seen, presence, alert: alertOf(review), warnings };
}
