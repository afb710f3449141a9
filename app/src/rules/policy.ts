// Each agent's policy: what the owner has decided, and whether the agent holds it yet.
import { devicesForPolicy } from "../devices/list.ts";
import { enqueue, unsent } from "../inbox/outbox.ts";
import type { Fields } from "../protocol/json.ts";
import type { Check } from "../requests/check.ts";
import { listUnsettled } from "../requests/store.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { StoredRequest } from "../storage/schema.ts";
import { requiredBy, toWire } from "./abilities.ts";
import type { Rule } from "./rule.ts";

const TYPE = "constitution_rules_sync";
const LIFE_SECONDS = 7 * 24 * 3600;

export interface Grant {
  id: string;
  /** As the request offered it. Only agentcli reads it. */
  cover: Fields;
  /** The request's time on the agent's clock. */
  from: number;
  seconds: number;
  /** The rest stays on the phone. */
  label: string;
  command: string;
  directives: { id: string; title: string }[];
  endsAt: number;
  uses: number;
  /** It was revoked, its rule went, or it was seen to have run out. No change of the clock brings it back. */
  revoked?: boolean;
}

export interface Policy {
  version: number;
  paused: boolean;
  allowOpaque: boolean;
  /** Until when the host's own prompt answers for the owner. */
  deskUntil?: number;
  away?: boolean;
  sectionOnly?: boolean;
  directives: Rule[];
  /** The ids of the rules whose owner has been shown the switches that the first release lacked. */
  switchesShown?: string[];
  /** Those that have ended stay a while, to explain uses that are reported late. */
  grants: Grant[];
  /** When this version was made, and when it was last queued. */
  madeAt: number;
  sentAt: number;
  /** The version that the agent last said it holds. */
  held: number;
}

const policies = records<Policy>("policy");

export async function getPolicy(tx: ReadTx, agentId: string): Promise<Policy> {
  const empty = { version: 0, paused: false, allowOpaque: false, madeAt: 0, sentAt: 0, held: 0 };
  return (await policies.get(tx, agentId)) ?? { ...empty, directives: [], grants: [] };
}

/** Stores what the agent need not hear of. Any other change goes through `publish`. */
export const putPolicy = (tx: Tx, agentId: string, policy: Policy) => policies.put(tx, agentId, "", policy);

export const listRules = async (tx: ReadTx, agentId: string) => (await getPolicy(tx, agentId)).directives;

export const isPaused = async (tx: ReadTx, agentId: string) => (await getPolicy(tx, agentId)).paused;

export const isApplied = ({ held, version }: Policy) => held === version;

export const liveGrants = ({ grants }: Policy, now = Date.now()) =>
  grants.filter(({ endsAt, revoked }) => endsAt > now && !revoked);

async function send(tx: Tx, agentId: string, policy: Policy) {
  const { version, paused, allowOpaque, deskUntil, away, sectionOnly, directives } = policy;
  const switches = { paused, allowOpaque, deskUntil, away, sectionOnly };
  const grants = liveGrants(policy).map(({ id, cover, from, seconds }) => ({ id, cover, from, seconds }));
  const rules = directives.map(toWire);
  const devices = await devicesForPolicy(tx, agentId, policy.madeAt);
  const message = {
    type: TYPE,
    version,
    ...switches,
    rules,
    grants,
    devices,
    requires: requiredBy(directives),
  };
  await enqueue(tx, agentId, {
    thread: "policy",
    id: `policy.${version}`,
    message,
    lifeSeconds: LIFE_SECONDS,
  });
  await putPolicy(tx, agentId, { ...policy, sentAt: Date.now() });
}

/** The ids of the rules that are on in just one of two lists. */
function switched(before: Rule[], after: Rule[]): string[] {
  const [was, now] = [before, after].map((rules) =>
    rules.filter(({ enabled }) => enabled).map(({ id }) => id),
  );
  return [...was!.filter((id) => !now!.includes(id)), ...now!.filter((id) => !was!.includes(id))];
}

/** Queues the next version. It must be followed by `tellWaiting`, after any decision that goes with it. */
export async function queueVersion(tx: Tx, agentId: string, change: Partial<Policy>) {
  const before = await getPolicy(tx, agentId);
  const policy = { ...before, ...change };
  const now = Date.now();
  // A grant ends with its rule, and one that was made while the rule was gone does not start with it.
  const ended = switched(before.directives, policy.directives);
  const isOver = ({ endsAt, cover, directives }: Grant) =>
    endsAt <= now ||
    ended.some((id) => id === cover.directiveId || directives.some((rule) => rule.id === id));
  const grants = policy.grants
    .filter(({ endsAt }) => endsAt + LIFE_SECONDS * 1000 > now)
    .map((grant) => (isOver(grant) ? { ...grant, revoked: true } : grant));
  const deskUntil = policy.deskUntil && policy.deskUntil > now ? policy.deskUntil : undefined;
  await send(tx, agentId, { ...policy, grants, deskUntil, version: policy.version + 1, madeAt: now });
}

/** Takes what has run out off the agent's policy, where a clock that is set back could revive it. */
export async function dropExpired(tx: Tx, agentId: string) {
  const { grants, deskUntil = Infinity } = await getPolicy(tx, agentId);
  const ends = [deskUntil, ...grants.filter(({ revoked }) => !revoked).map(({ endsAt }) => endsAt)];
  if (Math.min(...ends) <= Date.now()) await publish(tx, agentId, {});
}

function tell(tx: Tx, request: StoredRequest, version: number) {
  return enqueue(tx, request.agentId, {
    thread: request.id,
    id: `policy.${version}`,
    message: { type: "policy_changed", version },
    lifeSeconds: (request.expiresAt - Date.now()) / 1000,
  });
}

/** Makes the agent look again at each call that waits, which the new version may settle. */
export async function tellWaiting(tx: Tx, agentId: string) {
  const { version } = await getPolicy(tx, agentId);
  for (const request of await listUnsettled(tx, agentId))
    if (!request.plain) await tell(tx, request, version);
}

/** Does the same for a request that has just come, since it may have crossed the policy on the way. */
export async function tellNewcomer(tx: Tx, request: StoredRequest<Check>) {
  const policy = await getPolicy(tx, request.agentId);
  // Only a pause can settle a request that offers no grant.
  const mightSettle = policy.paused || request.body.grantOffers.length > 0;
  if (mightSettle && !isApplied(policy)) await tell(tx, request, policy.version);
}

/** Makes a change, and sends it to the agent as the next version. */
export async function publish(tx: Tx, agentId: string, change: Partial<Policy>) {
  await queueVersion(tx, agentId, change);
  await tellWaiting(tx, agentId);
}

/** Sends the policy again if the agent lacks it, and it was last queued before `time`. */
export async function resendIfOlder(tx: Tx, agentId: string, time: number) {
  const policy = await getPolicy(tx, agentId);
  if (isApplied(policy) || policy.sentAt >= time) return;
  if (!(await unsent(tx, agentId)).some(({ type }) => type === TYPE)) await send(tx, agentId, policy);
}

/** Notes the version that the agent held at `time`. */
export async function noteHeld(tx: Tx, agentId: string, held: number, time: number) {
  await putPolicy(tx, agentId, { ...(await getPolicy(tx, agentId)), held });
  await resendIfOlder(tx, agentId, time);
}
