// A request's one record: its row, and its entry in the log, which are always written together.
import { describeVotes } from "../devices/tally.ts";
import { can, getAgent } from "../storage/agents.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { putLog } from "../storage/log.ts";
import type { StoredRequest } from "../storage/schema.ts";
import { explainWithdrawal, outcomeOf, resultOf } from "./outcome.ts";

export type Key = Pick<StoredRequest, "agentId" | "id">;

export const getRequest = (tx: ReadTx, { agentId, id }: Key) => tx.objectStore("requests").get([agentId, id]);

function detailOf({ plain, detail, remark, status }: StoredRequest): string {
  const why = status?.state === "withdrawn" && explainWithdrawal(status);
  return [plain && "Unencrypted request.", detail, ...describeVotes(status?.tally), remark, why]
    .filter(Boolean)
    .join("\n");
}

export async function saveRequest(tx: Tx, changed: StoredRequest): Promise<void> {
  const agent = await getAgent(tx, changed.agentId);
  const reports = agent !== undefined && can(agent, "outcomes");
  const request = { ...changed, result: resultOf(changed, reports, Date.now()) };
  const { outcome, result, by } = outcomeOf(request);
  const logSeq = await putLog(tx, agent, {
    ...(request.logSeq !== undefined && { seq: request.logSeq }),
    kind: outcome === "released" ? "vault" : "request",
    time: request.receivedAt,
    outcome,
    result,
    ...(by && { by }),
    settledAt: request.settledAt,
    requestId: request.id,
    title: request.title,
    directives: request.directives,
    detail: detailOf(request),
  });
  await tx.objectStore("requests").put({ ...request, logSeq });
}

/** Notes whether the relay took an answer. */
export async function noteDelivery(tx: Tx, key: Key, delivery: "sent" | "lost") {
  const request = await getRequest(tx, key);
  if (request) await saveRequest(tx, { ...request, delivery });
}
