// Receives requests for a secret, and keeps track of the asking process's clock.
import type { Handler } from "../features/feature.ts";
import { type Fields, list, number, text } from "../protocol/json.ts";
import { REQUEST_LIFE_SECONDS, requestNotice } from "../requests/check.ts";
import { addRequest } from "../requests/store.ts";
import { noteAsked } from "../storage/agents.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { StoredRequest } from "../storage/schema.ts";
import { kindOf } from "./kinds.ts";

/** A vault_request, with every field present. */
export interface VaultRequest {
  itemType: string;
  fields: string[];
  reason: string;
  use: "run" | "fill" | "get";
  command: string;
  program: string;
  cwd: string;
  publicKey: string;
}

/** By request: the latest moment, on this phone's clock, at which the agent can have made it. */
const starts = records<number>("vault-start");

function parseRequest(message: Fields): VaultRequest {
  const command = text(message.command);
  return {
    itemType: text(message.itemType),
    fields: list(message.fields).map(text),
    reason: text(message.reason),
    // What cannot be shown to be safer gets the strongest warning.
    use: message.use === "fill" ? "fill" : message.use === "run" && command ? "run" : "get",
    command,
    program: text(message.program),
    cwd: text(message.cwd),
    publicKey: text(message.publicKey),
  };
}

function destination({ use, command, cwd }: VaultRequest): string {
  if (use === "run") return `For the command: ${command}\nIn ${cwd}`;
  return use === "fill" ? "For a web form." : "For the agent to read.";
}

export const receiveRequest: Handler = ({ agent, id, message, hash, sentAt }) => {
  if (message.requestId !== id) throw new Error("the request's id is not the message's");
  const body = parseRequest(message);
  const life = Math.min(number(message.waitSeconds), REQUEST_LIFE_SECONDS);
  const request = {
    agentId: agent.id,
    id,
    type: message.type,
    body,
    hash,
    title: `${kindOf(body.itemType)?.label ?? "An item"} from the vault: ${body.reason}`,
    detail: destination(body),
    directives: [],
    expiresAt: sentAt(life) + life * 1000,
  };
  return async (tx) => {
    await noteAsked(tx, agent.id, sentAt(life));
    if (await addRequest(tx, request)) return requestNotice(agent, request);
  };
};

export const receiveWaiting: Handler = ({ agent, message }) => {
  const [id, start] = [text(message.requestId), Date.now() - number(message.waitedMs)];
  return async (tx) => {
    if (start < ((await starts.get(tx, agent.id, id)) ?? Infinity)) await starts.put(tx, agent.id, id, start);
  };
};

/** How many milliseconds the agent has waited, at least. Nothing in it is the relay's word. */
export async function waitedAt(tx: ReadTx, request: StoredRequest, now: number): Promise<number> {
  const start = Math.min(request.receivedAt, (await starts.get(tx, request.agentId, request.id)) ?? Infinity);
  return Math.max(Math.floor(now - start), 0);
}

export async function forgetOldStarts(tx: Tx) {
  for (const { agentId, key, value } of await starts.list(tx)) {
    if (value + REQUEST_LIFE_SECONDS * 1000 < Date.now()) await starts.delete(tx, agentId, key);
  }
}
