// Keeps the page in step with the relay. Each agent has its own loops, so one that fails delays no other.
import { signal } from "@preact/signals";
import { markRevoked } from "../agents/lifecycle.ts";
import { isUnauthorized, RelayError } from "../protocol/relay.ts";
import { isConnected } from "../storage/agents.ts";
import { onChange, read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { receive } from "./inbox.ts";
import { flush, nextToSend } from "./outbox.ts";

const WAIT_SECONDS = 25;
/** Browsers open six connections to an HTTP/1.1 host, and answers must not queue behind long polls. */
const MAX_LONG_POLLS = 4;
/** The least time from one empty pull to the next, for relays that do not wait. */
const PACE_MS = 2000;
const MAX_BACKOFF_MS = 15_000;

/** How the last pull went: the relay answered, did not, or sent what could not be stored. */
export type Contact = "ok" | "unreachable" | "unstored";

/** By agent id. An agent is absent until its first pull ends. */
export const contact = signal<Record<string, Contact>>({});

function report(agentId: string, state: Contact) {
  if (contact.value[agentId] !== state) contact.value = { ...contact.value, [agentId]: state };
}

function pause(ms: number, stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      stop.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    stop.addEventListener("abort", end);
  });
}

/** Runs `attempt` until it succeeds, the channel turns out to be gone, or `stop` fires. */
async function persist(
  agentId: string,
  stop: AbortSignal,
  attempt: () => Promise<void>,
  onFailure?: (error: unknown) => void,
) {
  for (let failures = 0; !stop.aborted; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (stop.aborted) return;
      if (isUnauthorized(error))
        await write((tx) => markRevoked(tx, agentId, "The relay no longer knows it.")).catch(() => {});
      else onFailure?.(error);
      const asked = error instanceof RelayError ? error.retryAfterSeconds * 1000 : 0;
      const backoff = Math.min(Math.max(500 * 2 ** failures, asked), MAX_BACKOFF_MS);
      await pause(backoff * (1 + Math.random() / 2), stop);
    }
  }
}

async function listen(agent: Agent, mayWait: () => boolean, stop: AbortSignal) {
  // A pull that does not wait comes first, and after each failure, to learn at once that the relay is there.
  let confirmed = false;
  const once = async () => {
    const started = performance.now();
    const paced = confirmed;
    const { count } = await receive(agent, confirmed && mayWait() ? WAIT_SECONDS : 0, stop);
    confirmed = true;
    report(agent.id, "ok");
    if (paced && count === 0) await pause(PACE_MS - (performance.now() - started), stop);
  };
  const failed = (error: unknown) => {
    confirmed = false;
    report(agent.id, error instanceof RelayError ? "unreachable" : "unstored");
  };
  while (!stop.aborted) await persist(agent.id, stop, once, failed);
}

/** Sends and receives for every agent, including those paired later, until the returned function is called. */
export function startSync(): () => void {
  const running = new AbortController();
  const listeners = new Map<string, { relay: string; listener: AbortController }>();
  const senders = new Set<string>();

  async function reconcile() {
    const agents = await read((tx) => tx.objectStore("agents").getAll());
    if (running.signal.aborted) return;
    const connected = agents.filter(isConnected);
    for (const [id, { relay, listener }] of listeners) {
      if (connected.some((agent) => agent.id === id && agent.relay === relay)) continue;
      listener.abort();
      listeners.delete(id);
    }
    for (const agent of connected.filter(({ id }) => !listeners.has(id))) {
      const listener = new AbortController();
      listeners.set(agent.id, { relay: agent.relay, listener });
      void listen(agent, () => listeners.size <= MAX_LONG_POLLS, listener.signal);
    }
    // The pulls are under way first, since a waiting request matters most.
    const queued = await read((tx) => Promise.all(agents.map(({ id }) => nextToSend(tx, id))));
    if (running.signal.aborted) return;
    for (const { id } of agents.filter((agent, i) => queued[i] && !senders.has(agent.id))) {
      senders.add(id);
      void persist(id, running.signal, () => flush(id)).then(() => {
        senders.delete(id);
        refresh();
      });
    }
  }

  // The screens report storage that fails; here the next change or resume tries again.
  const refresh = () => void reconcile().catch(() => {});
  const unsubscribe = onChange(refresh);
  refresh();
  return () => {
    unsubscribe();
    running.abort();
    for (const [id, { listener }] of listeners) {
      listener.abort();
      // The owner may put the phone away the instant after answering.
      flush(id).catch(() => {});
    }
  };
}
