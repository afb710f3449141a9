import { parseTally } from "../devices/tally.ts";
import type { Feature, Handler } from "../features/feature.ts";
import { featuresFor } from "../features/list.ts";
import { number, text } from "../protocol/json.ts";
import { can, noteAsked } from "../storage/agents.ts";
import { lifeOf, parseCheck, REQUEST_LIFE_SECONDS, requestNotice, toRequest } from "./check.ts";
import { addRequest, addStatus, getRequest } from "./store.ts";

const STATES = ["waiting", "stopped", "used", "withdrawn"] as const;

const NOT_WAITING = { state: "stopped", why: "", at: 0, waitsUntil: 0 } as const;

const receiveCheck: Handler = (incoming) => {
  const request = toRequest(incoming, parseCheck(incoming.message));
  if (request.id !== incoming.id) throw new Error("the request's id is not the message's");
  const sent = incoming.sentAt(lifeOf(request.body));
  return async (tx) => {
    await noteAsked(tx, request.agentId, sent);
    if (!(await addRequest(tx, request))) return;
    // One that does not wait at all, as under Away, sends no word of having stopped.
    if (request.body.waitSeconds === 0 && can(incoming.agent, "outcomes"))
      await addStatus(tx, request, NOT_WAITING);
    const stored = { ...(await getRequest(tx, request))!, body: request.body };
    for (const feature of featuresFor(incoming.agent)) await feature.onRequest?.(tx, stored);
    return requestNotice(incoming.agent, request);
  };
};

const receiveStatus: Handler = ({ agent, message, sentAt }) => {
  const state = STATES.find((known) => known === message.state);
  if (!state) throw new Error("a state from a later version");
  const tally = parseTally(message.tally);
  const status = {
    state,
    why: state === "withdrawn" ? text(message.why) : "",
    at: number(message.at),
    waitsUntil: sentAt(REQUEST_LIFE_SECONDS) + number(message.waitSeconds) * 1000,
    ...(tally && { tally }),
  };
  return (tx) => addStatus(tx, { agentId: agent.id, id: text(message.requestId) }, status);
};

export const requests: Feature = {
  guests: true,
  tab: { path: "/", label: "Requests", icon: "inbox" },
  handlers: { constitution_check: receiveCheck, request_status: receiveStatus },
};
