// Grants: making one from a request, revoking it, and logging its uses.
import type { Handler } from "../features/feature.ts";
import { requireOwner } from "../features/owner.ts";
import { utf8 } from "../protocol/bytes.ts";
import { text } from "../protocol/json.ts";
import { type Check, lifeOf } from "../requests/check.ts";
import { getAgent } from "../storage/agents.ts";
import type { Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import { getPolicy, type Grant, liveGrants, publish, putPolicy, queueVersion } from "./policy.ts";

export const DURATIONS = [
  { seconds: 600, label: "10 minutes" },
  { seconds: 3600, label: "1 hour" },
  { seconds: 86_400, label: "1 day" },
];

export const MAX_GRANTS = 50;
const MAX_COVER_BYTES = 1500;
const MAX_TEXT = 2000;
const USE_LIFE_SECONDS = 7 * 24 * 3600;

type Offer = Check["grantOffers"][number];

/** The offers that can go into a policy. */
export const offersOf = ({ body, plain }: StoredRequest<Check>): Offer[] =>
  plain ? [] : body.grantOffers.filter(({ cover }) => isCover(cover));

/** The agent could not read a policy with any other cover, and would keep to its old one. */
const isCover = (cover: Offer["cover"]) =>
  "kind" in cover &&
  Object.values(cover).every((value) => typeof value === "string") &&
  utf8(JSON.stringify(cover)).length <= MAX_COVER_BYTES;

/** When a grant would end. It counts from the request, not from the answer. */
export const grantEnd = (request: StoredRequest<Check>, seconds: number) =>
  request.expiresAt + (seconds - lifeOf(request.body)) * 1000;

function log(tx: Tx, agent: Agent, outcome: string, grant: Grant) {
  const length = DURATIONS.find(({ seconds }) => seconds === grant.seconds)?.label;
  const detail = [grant.command, `For ${length}`].filter(Boolean).join("\n");
  const directives = grant.directives.map(({ title }) => title);
  return appendLog(tx, agent, { kind: "grant", outcome, title: grant.label, detail, directives });
}

/** Queues a policy with a new grant. The request's approval and `tellWaiting` must follow. */
export async function addGrant(
  tx: Tx,
  agent: Agent,
  request: StoredRequest<Check>,
  { label, cover }: Offer,
  seconds: number,
) {
  const policy = await getPolicy(tx, agent.id);
  const { command, tool, params, cwd, createdAt, directives } = request.body;
  const call = `${command || `${tool} ${params}`}\nIn ${cwd}`;
  const grant: Grant = {
    id: crypto.randomUUID(),
    cover,
    from: Math.trunc(createdAt),
    seconds,
    label: label.slice(0, MAX_TEXT),
    command: cover.kind === "exact" ? call.slice(0, MAX_TEXT) : "",
    directives: directives.map(({ id, title }) => ({ id, title })),
    endsAt: grantEnd(request, seconds),
    uses: 0,
  };
  if (!Number.isSafeInteger(grant.from)) throw new Error("This request has no usable time. Approve it once.");
  if (grant.endsAt <= Date.now()) throw new Error("That time has already passed. Choose a longer one.");
  if (liveGrants(policy).length >= MAX_GRANTS) {
    throw new Error(`An agent can have at most ${MAX_GRANTS} grants. Revoke one under Rules first.`);
  }
  await requireOwner(tx);
  await queueVersion(tx, agent.id, { grants: [...policy.grants, grant] });
  await log(tx, agent, "granted", grant);
}

export async function revokeGrant(tx: Tx, agent: Agent, id: string) {
  const policy = await getPolicy(tx, agent.id);
  const grant = liveGrants(policy).find((live) => live.id === id);
  if (!grant) return;
  grant.revoked = true;
  await publish(tx, agent.id, { grants: policy.grants });
  await log(tx, agent, "revoked", grant);
}

export const receiveGrantUse: Handler =
  ({ agent, message, sentAt }) =>
  async (tx) => {
    const policy = await getPolicy(tx, agent.id);
    const grant = policy.grants.find(({ id }) => id === message.grantId);
    if (grant) {
      grant.uses++;
      await putPolicy(tx, agent.id, policy);
    }
    const cwd = text(message.cwd);
    await appendLog(tx, await getAgent(tx, agent.id), {
      kind: "grant",
      outcome: "used",
      time: sentAt(USE_LIFE_SECONDS),
      title: text(message.summary) || text(message.tool),
      detail: [cwd && `In ${cwd}`, `Grant: ${grant?.label ?? "not on record"}`].filter(Boolean).join("\n"),
      directives: grant?.directives.map(({ title }) => title),
    });
  };
