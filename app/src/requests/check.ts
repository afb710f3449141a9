// Requests for approval: reading one, and deciding on it.
import { parseTally, type Tally } from "../devices/tally.ts";
import type { Incoming, Notice } from "../features/incoming.ts";
import { enqueue } from "../inbox/outbox.ts";
import { type Fields, fields, list, number, text } from "../protocol/json.ts";
import { DEFAULT_THREAD } from "../protocol/relay.ts";
import { type Tx, write } from "../storage/db.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import type { ApprovalPlan } from "./plan.ts";
import { saveRequest } from "./record.ts";
import { answerRequest, getRequest, isHalfway, type Key } from "./store.ts";

export const REQUEST_LIFE_SECONDS = 1800;
const LONGEST_LIFE_SECONDS = 24 * 3600;
export const MAX_NOTE = 1000;

/** A rule that a call falls under. `file` is the rules file that it is in, and `project` marks a repository's. */
export interface RuleRef {
  id: string;
  title: string;
  file?: string;
  project?: boolean;
}

/** Where a call was made. What is not known is empty. */
export type Origin = Record<"host" | "project" | "branch" | "conversation", string>;

/** A constitution_check. The optional fields are absent from one that the first release stored. */
export interface Check {
  requestId: string;
  source: "gate" | "check";
  ruleTitle: string;
  actionDescription: string;
  reason: string;
  tool: string;
  command: string;
  params: string;
  cwd: string;
  findings: { effect: string; summary: string }[];
  directives: RuleRef[];
  grantOffers: { label: string; cover: Fields }[];
  createdAt: number;
  waitSeconds: number;
  lifeSeconds?: number;
  origin?: Origin;
  stakes?: string[];
  /** Added together to their rules, they would let this call through for good. */
  exceptions?: { ruleId: string; except: Fields }[];
  /** Who must answer, if several devices are asked. */
  tally?: Tally;
}

/** For how long after it was sent a request can be answered. */
export const lifeOf = ({ lifeSeconds = 0 }: Pick<Check, "lifeSeconds">) =>
  lifeSeconds > 0 ? Math.min(lifeSeconds, LONGEST_LIFE_SECONDS) : REQUEST_LIFE_SECONDS;

export function parseRuleRefs(value: unknown): RuleRef[] {
  return list(value)
    .map(fields)
    .map(({ id, title, file, project }) => ({
      id: text(id),
      title: text(title),
      ...(text(file) && { file: text(file), project: project === true }),
    }));
}

export function parseOrigin(value: unknown): Origin {
  const { host, project, branch, conversation } = fields(value);
  return { host: text(host), project: text(project), branch: text(branch), conversation: text(conversation) };
}

export function parseCheck(message: Fields): Check {
  const tally = parseTally(message.tally);
  const objects = (value: unknown) => list(value).map(fields);
  return {
    requestId: text(message.requestId),
    source: message.source === "gate" ? "gate" : "check",
    ruleTitle: text(message.ruleTitle),
    actionDescription: text(message.actionDescription),
    reason: text(message.reason),
    tool: text(message.tool),
    command: text(message.command),
    params: text(message.params),
    cwd: text(message.cwd),
    findings: objects(message.findings).map((f) => ({ effect: text(f.effect), summary: text(f.summary) })),
    directives: parseRuleRefs(message.directives),
    grantOffers: objects(message.grantOffers).map((o) => ({ label: text(o.label), cover: fields(o.cover) })),
    createdAt: number(message.createdAt),
    waitSeconds: number(message.waitSeconds),
    lifeSeconds: number(message.lifeSeconds),
    origin: parseOrigin(message.origin),
    stakes: list(message.stakes).map(text).filter(Boolean),
    exceptions: objects(message.exceptions).map((e) => ({
      ruleId: text(e.ruleId),
      except: fields(e.except),
    })),
    ...(tally && { tally }),
  };
}

/** Returns what is stored for a check. */
export function toRequest({ agent, hash, message, sentAt }: Incoming, check: Check) {
  const sent = sentAt(lifeOf(check));
  const titles = check.directives.map(({ title }) => title);
  // The gate's summaries start in lower case.
  const description =
    check.findings.length > 0 && check.source === "gate"
      ? check.actionDescription.replace(/^./, (first) => first.toUpperCase())
      : check.actionDescription;
  const detail = [
    check.command,
    check.params && `${check.tool} ${check.params}`,
    ...(check.stakes ?? []),
    check.cwd && `In ${check.cwd}`,
    check.reason && `Reason given: ${check.reason}`,
  ];
  return {
    agentId: agent.id,
    id: check.requestId,
    type: message.type,
    body: check,
    hash,
    title: description || check.command || check.ruleTitle || "An action with no description",
    detail: detail.filter(Boolean).join("\n"),
    directives: titles.length > 0 ? titles : [check.ruleTitle].filter(Boolean),
    expiresAt: sent + lifeOf(check) * 1000,
    // A request with a life of its own and no wait is one that the agent has already gone on from.
    waitsUntil: check.waitSeconds > 0 || check.lifeSeconds ? sent + check.waitSeconds * 1000 : undefined,
  };
}

/** The list of requests, with this one's card in view. */
export function requestPath({ agentId, id }: Pick<StoredRequest, "agentId" | "id">): string {
  return `/?${new URLSearchParams({ agent: agentId, request: id })}`;
}

/** The notification for a request of any kind. */
export function requestNotice(agent: Agent, request: Pick<StoredRequest, "id" | "title" | "plain">): Notice {
  return {
    title: request.plain ? `Unencrypted request from ${agent.name}` : `${agent.name} is asking`,
    body: excerpt(request.title, 180),
    path: requestPath({ agentId: agent.id, id: request.id }),
  };
}

/** Commits the owner's decision, with whatever is planned to go with it. It throws if the request no longer waits. */
export async function decide(
  request: StoredRequest<Check>,
  decision: "approved" | "denied",
  { note = "", plan }: { note?: string; plan?: ApprovalPlan } = {},
): Promise<void> {
  const message = { type: "constitution_response", requestId: request.body.requestId, decision };
  const reply = request.plain
    ? { thread: DEFAULT_THREAD, id: `decision.${crypto.randomUUID()}`, message, plain: true }
    : { thread: request.id, id: "decision", message: { ...message, requestHash: request.hash, note } };
  const lifeSeconds = (request.expiresAt - Date.now()) / 1000;
  await write(async (tx) => {
    await plan?.before?.(tx);
    await answerRequest(tx, request, decision, { ...reply, lifeSeconds }, note && `Your note: ${note}`);
    await tx.objectStore("requests").put({ ...(await getRequest(tx, request))!, reply });
    await plan?.after?.(tx);
  });
}

/** Denies a request that this device approved, while it still waits for a second person. */
export async function denyAfterAll(tx: Tx, key: Key) {
  const request = await getRequest(tx, key);
  if (!request?.reply || !isHalfway(request)) throw new Error("This request is no longer waiting.");
  const reply = { ...request.reply, id: "denial", message: { ...request.reply.message, decision: "denied" } };
  await saveRequest(tx, { ...request, state: "denied", settledAt: Date.now(), delivery: "unsent", reply });
  const lifeSeconds = (request.expiresAt - Date.now()) / 1000;
  await enqueue(tx, request.agentId, { ...reply, lifeSeconds, answers: request.id });
}

/** Sends a decision again when its request comes again, since the relay may have lost it. */
export async function repeatDecision(tx: Tx, key: Pick<StoredRequest, "agentId" | "id" | "hash">) {
  const request = await getRequest(tx, key);
  if (!request?.reply || request.hash !== key.hash || request.delivery === "unsent") return;
  const lifeSeconds = (request.expiresAt - Date.now()) / 1000;
  if (lifeSeconds > 0) await enqueue(tx, request.agentId, { ...request.reply, lifeSeconds });
}
