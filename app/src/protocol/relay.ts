// The relay's routes, as the app calls them. Each call is one attempt: the callers decide when to try again.
import { fields, list, number, text } from "./json.ts";

export const DEFAULT_THREAD = "default";
const MAX_RECEIPTS = 100;
/** A call with a body up to this size, such as a decision, outlives the page that made it. */
const MAX_KEEPALIVE = 4096;
/** How long a call may take, on top of any wait that it asks for. */
const TIMEOUT_SECONDS = 15;

/** The relay and the key that opens pairings on it. */
export interface Setup {
  relay: string;
  key: string;
}

/** The app's end of a channel. */
export interface Channel {
  id: string;
  relay: string;
  token: string;
  /** Only a device that takes an invitation has the other end. */
  role?: "gateway";
}

export interface Item {
  id: string;
  receipt: string;
  expiresIn: number;
  body: unknown;
}

export class RelayError extends Error {
  /** The HTTP status, or 0 when there was no answer. */
  readonly status: number;
  /** The relay's error code. Empty when something in front of the relay answered. */
  readonly code: string;
  readonly retryAfterSeconds: number;

  constructor(message: string, status = 0, code = "", retryAfterSeconds = 0) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export const isWrongKey = (error: unknown) => error instanceof RelayError && error.code === "bad_relay_key";

/** Reports whether the relay no longer knows the channel. */
export const isUnauthorized = (error: unknown) =>
  error instanceof RelayError && error.code === "unauthorized";

interface Call {
  token: string;
  query?: Record<string, string | number>;
  body?: string;
  waitSeconds?: number;
  signal?: AbortSignal;
}

async function call(method: string, url: string, { token, query, body, waitSeconds = 0, signal }: Call) {
  const target = new URL(url);
  for (const [name, value] of Object.entries(query ?? {})) target.searchParams.set(name, String(value));
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, (TIMEOUT_SECONDS + waitSeconds) * 1000);
  signal?.addEventListener("abort", abort);
  let response: Response;
  let answer: string;
  try {
    signal?.throwIfAborted();
    response = await fetch(target, {
      method,
      body,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      redirect: "error",
      cache: "no-store",
      credentials: "omit",
      keepalive: body !== undefined && body.length < MAX_KEEPALIVE,
      signal: controller.signal,
    });
    answer = await response.text();
  } catch {
    throw new RelayError(`Can’t reach the relay at ${target.host}. Check your connection and try again.`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  return readAnswer(response, answer);
}

const PLAIN_WORDS = new Map([
  ["unauthorized", "The relay no longer knows this pairing."],
  ["bad_relay_key", "The relay has a new key. Enter its setup string again."],
]);

function readAnswer({ ok, status, headers }: Response, answer: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(answer);
  } catch {
    throw new RelayError(`That address did not answer like a relay (HTTP ${status}).`, status);
  }
  if (ok) return json;
  const { error, message } = fields(json);
  const retryAfter = number(Number(headers.get("Retry-After")));
  // The relay words its refusals for programs.
  const words = PLAIN_WORDS.get(text(error)) ?? `The relay refused: ${text(message) || `HTTP ${status}`}`;
  throw new RelayError(words, status, text(error), retryAfter);
}

function callChannel(method: string, channel: Channel, route: string, options: Omit<Call, "token"> = {}) {
  const url = `${channel.relay}/channel/${encodeURIComponent(channel.id)}${route}`;
  return call(method, url, {
    ...options,
    token: channel.token,
    query: { role: channel.role ?? "app", ...options.query },
  });
}

/** With no key, `keyValid` is false and the rest is the same. */
export async function health({ relay, key = "" }: { relay: string; key?: string }) {
  const answer = fields(await call("GET", `${relay}/health`, { token: key }));
  return {
    version: text(answer.version),
    protocol: number(answer.protocol),
    vapidPublicKey: text(answer.vapidPublicKey),
    keyValid: answer.keyValid === true,
  };
}

/** A slot goes into a command that the owner pastes into a shell. */
export function checkSlot(slot: string): string {
  if (!/^[0-9A-Z]{4}$/.test(slot)) throw new RelayError("The relay sent a malformed pairing code.");
  return slot;
}

/** Takes the other end of a channel, which spends its slot. */
export async function claimPairing(relay: string, slot: string): Promise<Channel> {
  const answer = fields(await call("POST", `${relay}/pair/${slot}/claim`, { token: "" }));
  return { id: text(answer.channelId), relay, token: text(answer.token), role: "gateway" };
}

export async function openPairing({ relay, key }: Setup, offer: string) {
  const answer = fields(await call("POST", `${relay}/pair`, { token: key, body: JSON.stringify({ offer }) }));
  const slot = checkSlot(text(answer.slot));
  const channel: Channel = { id: text(answer.channelId), relay, token: text(answer.token) };
  return { slot, channel };
}

export async function push(
  channel: Channel,
  query: { thread: string; id: string; ttl: number },
  body: string,
) {
  await callChannel("POST", channel, "/push", { query, body });
}

export async function pull(channel: Channel, waitSeconds: number, signal?: AbortSignal): Promise<Item[]> {
  const query = { ack: "manual", wait: waitSeconds };
  const items = list(await callChannel("GET", channel, "/pull", { query, waitSeconds, signal }));
  // Without its age a message would read as long expired, and be lost.
  if (!items.every((item) => Number.isFinite(fields(item).expiresIn))) {
    throw new RelayError("The relay’s answer was damaged on the way.");
  }
  return items.map(fields).map((item) => ({
    id: text(item.id),
    receipt: text(item.receipt),
    expiresIn: number(item.expiresIn),
    body: item.body,
  }));
}

export async function ack(channel: Channel, receipts: string[]) {
  for (let i = 0; i < receipts.length; i += MAX_RECEIPTS) {
    const body = JSON.stringify({ receipts: receipts.slice(i, i + MAX_RECEIPTS) });
    await callChannel("POST", channel, "/ack", { body });
  }
}

/** Registers where notifications go. With `test`, it also sends one, and reports whether that worked. */
export async function setDevice(channel: Channel, subscription: PushSubscriptionJSON, test = false) {
  const body = JSON.stringify({ endpoint: subscription.endpoint, keys: subscription.keys });
  const answer = await callChannel("PUT", channel, "/device", { body, query: test ? { test: 1 } : {} });
  return fields(answer).notified === true;
}

/** Reports whether a relay knows the channel. It changes nothing there. */
export async function knowsChannel(channel: Channel): Promise<boolean> {
  try {
    await callChannel("GET", channel, "/device");
    return true;
  } catch (error) {
    if (isUnauthorized(error)) return false;
    throw error;
  }
}

/** Revokes both ends' tokens. A channel that is already gone counts as deleted. */
export async function deleteChannel(channel: Channel) {
  try {
    await callChannel("DELETE", channel, "");
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
  }
}
