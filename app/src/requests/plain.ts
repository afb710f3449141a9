// Unencrypted requests. The relay could have written one, so they are held until the owner allows them.
import type { Apply, Incoming } from "../features/feature.ts";
import { requireOwner } from "../features/owner.ts";
import { getAgent, updateAgent } from "../storage/agents.ts";
import { startingWith, type Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import type { Agent } from "../storage/schema.ts";
import { parseCheck, requestNotice, toRequest } from "./check.ts";
import { addRequest, closeRequest } from "./store.ts";

export function receivePlainCheck(incoming: Incoming): Apply {
  // Only the agent's own words are read, so that such a request cannot pose as the gate's or offer a grant.
  const { requestId, ruleTitle, actionDescription, reason } = incoming.message;
  const check = parseCheck({ requestId, ruleTitle, actionDescription, reason });
  // No sealed request's id has a space, so this one cannot take its place.
  const request = { ...toRequest(incoming, check), id: `plain ${incoming.id}`, plain: true };
  return async (tx) => {
    const agent = await getAgent(tx, request.agentId);
    if (agent?.state !== "paired" || agent.allowPlain === false) return;
    if (agent.allowPlain) return (await addRequest(tx, request)) ? requestNotice(agent, request) : undefined;
    await tx.objectStore("requests").put({ ...request, state: "held", receivedAt: Date.now() });
    return {
      title: `Unencrypted request from ${agent.name}`,
      body: "Choose whether to allow these.",
      path: "/",
    };
  };
}

/** Allows or blocks an agent's unencrypted requests, those that have already come included. */
export async function setAllowPlain(tx: Tx, agent: Agent, allowPlain: boolean) {
  if (allowPlain) await requireOwner(tx);
  await updateAgent(tx, agent.id, { allowPlain });
  const title = `${allowPlain ? "Allowed" : "Blocked"} unencrypted requests`;
  await appendLog(tx, agent, { kind: "agent", outcome: "changed", title });
  for (const request of await tx.objectStore("requests").getAll(startingWith(agent.id))) {
    if (request.plain && !allowPlain)
      await closeRequest(tx, request, "withdrawn", "You blocked such requests.");
    if (request.state !== "held") continue;
    await tx.objectStore("requests").delete([agent.id, request.id]);
    if (allowPlain) await addRequest(tx, request);
  }
}
