import type { ReadTx } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { getPresence } from "./presence.ts";
import { alertOf, getReview } from "./review.ts";
import { listWarnings } from "./warnings.ts";

export type Standing = Awaited<ReturnType<typeof standing>>;

/** All that an agent has reported about itself. */
export async function standing(tx: ReadTx, agent: Agent) {
  const [presence, review, warnings] = await Promise.all([
    getPresence(tx, agent.id),
    getReview(tx, agent.id),
    listWarnings(tx, agent.id),
  ]);
  return { agent, presence, alert: alertOf(review), warnings };
}
