// Web Push: one subscription for this browser, given to the channel of each agent. A subscription takes pushes
// from one relay's key, so agents on any other relay cannot notify.
import { fromBase64 } from "../protocol/bytes.ts";
import { health, setDevice } from "../protocol/relay.ts";
import { relaySetup } from "../settings/relay.ts";
import { getAgent, listAllAgents } from "../storage/agents.ts";
import { onChange, read, type ReadTx, type Tx, write } from "../storage/db.ts";
import { records, setting } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";

/** The relay drops a subscription that a push service once refused, so it is given again this often. */
const REFRESH_MS = 24 * 3600 * 1000;

interface Subscribed {
  relay: string;
  vapidPublicKey: string;
  /** It has to be made again, and that failed or needs a tap. */
  broken?: boolean;
}

/** Absent while notifications are off. */
const subscribedTo = setting<Subscribed>("push");
/** What each channel was last given. */
const registrations = records<{ endpoint: string; at: number }>("push");

export type NotificationState = "unsupported" | "blocked" | "off" | "broken" | "on";

export interface Reach {
  state: NotificationState;
  /** The paired agents that cannot notify although the state is "on". */
  otherRelay: Agent[];
  unregistered: Agent[];
}

async function notificationState(tx: ReadTx): Promise<NotificationState> {
  if (!("serviceWorker" in navigator && "PushManager" in globalThis)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  const subscribed = await subscribedTo.get(tx);
  if (Notification.permission !== "granted" || !subscribed) return "off";
  return subscribed.broken ? "broken" : "on";
}

const listPaired = async (tx: ReadTx) => (await listAllAgents(tx)).filter(({ state }) => state === "paired");

/** Says whether notifications are on, and for whom they are not. */
export async function reach(tx: ReadTx): Promise<Reach> {
  const state = await notificationState(tx);
  const relay = (await subscribedTo.get(tx))?.relay;
  const agents = state === "on" ? await listPaired(tx) : [];
  const registered = (await registrations.list(tx)).map(({ agentId }) => agentId);
  return {
    state,
    otherRelay: agents.filter((agent) => agent.relay !== relay),
    unregistered: agents.filter((agent) => agent.relay === relay && !registered.includes(agent.id)),
  };
}

async function pushManager(): Promise<PushManager> {
  // The first install may have failed with the network. This tries it again.
  await navigator.serviceWorker.register("sw.js");
  return (await navigator.serviceWorker.ready).pushManager;
}

async function subscribe(vapidPublicKey: string): Promise<PushSubscription> {
  const applicationServerKey = fromBase64(vapidPublicKey);
  return (await pushManager()).subscribe({ userVisibleOnly: true, applicationServerKey });
}

/** Ends the subscription. Each relay then drops it, when its push service next refuses it. */
async function unsubscribe(next: Subscribed | undefined) {
  await (await (await pushManager()).getSubscription())?.unsubscribe();
  await write(async (tx) => {
    for (const { agentId } of await registrations.list(tx)) await registrations.delete(tx, agentId);
    await (next ? subscribedTo.put(tx, next) : subscribedTo.delete(tx));
  });
}

/** Subscribes to a relay's key, in place of any other. */
async function subscribeTo(relay: string): Promise<PushSubscription> {
  const { vapidPublicKey } = await health({ relay });
  const before = await read(subscribedTo.get);
  try {
    if (!vapidPublicKey) throw new Error("This relay is not set up to send notifications.");
    if (before?.vapidPublicKey !== vapidPublicKey)
      await unsubscribe(before && { relay, vapidPublicKey, broken: true });
    const subscription = await subscribe(vapidPublicKey);
    const same = before?.relay === relay && before.vapidPublicKey === vapidPublicKey && !before.broken;
    if (!same) await write((tx) => subscribedTo.put(tx, { relay, vapidPublicKey }));
    return subscription;
  } catch (error) {
    await write(async (tx) => {
      const held = await subscribedTo.get(tx);
      if (held?.relay === relay) await subscribedTo.put(tx, { ...held, broken: true });
    });
    throw error;
  }
}

/** The relay that most agents are paired on. The one in Settings wins a tie. */
async function busiestRelay(tx: ReadTx): Promise<string | undefined> {
  const used = (await listPaired(tx)).map(({ relay }) => relay);
  const count = (relay?: string) => used.filter((other) => other === relay).length;
  return [(await relaySetup.get(tx))?.relay, ...used].toSorted((a, b) => count(b) - count(a))[0];
}

/** Changes to the subscription come one at a time, from any tab. */
const inTurn = <T>(change: () => Promise<T>) => navigator.locks.request("push", change);

/** Asks for the permission and subscribes. iOS allows that only straight from a tap. */
export async function enableNotifications(relay?: string): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Notifications were not allowed. You can allow them in the system’s settings.");
  }
  const chosen = relay ?? (await read(busiestRelay));
  if (!chosen) throw new Error("Connect a relay first.");
  await inTurn(async () => registerAll(chosen, await subscribeTo(chosen)));
}

export const disableNotifications = () => inTurn(() => unsubscribe(undefined));

/** Notes that the relay has a new address. */
export async function followRelay(tx: Tx, from: string, to: string) {
  const subscribed = await subscribedTo.get(tx);
  if (subscribed?.relay === from) await subscribedTo.put(tx, { ...subscribed, relay: to });
}

async function register(agent: Agent, subscription: PushSubscription, test: boolean): Promise<boolean> {
  const notified = await setDevice(agent, subscription.toJSON(), test);
  await write(async (tx) => {
    if (!(await getAgent(tx, agent.id))) return;
    await registrations.put(tx, agent.id, "", { endpoint: subscription.endpoint, at: Date.now() });
  });
  return notified;
}

/** One that is still confirming counts, since the app may be closed before the agent has finished. */
const listChannels = async (tx: ReadTx) =>
  (await tx.objectStore("agents").getAll()).filter(
    ({ state }) => state === "paired" || state === "confirming",
  );

async function registerAll(relay: string, subscription: PushSubscription) {
  const refresh = async (agent: Agent) => {
    const last = await read((tx) => registrations.get(tx, agent.id));
    if (last?.endpoint === subscription.endpoint && Date.now() - last.at < REFRESH_MS) return;
    await register(agent, subscription, false);
  };
  const agents = (await read(listChannels)).filter((agent) => agent.relay === relay);
  await Promise.all(agents.map(refresh));
}

/** Returns the relay to take notifications from, unless they are off. It follows the agents if they have all left. */
async function currentRelay(tx: ReadTx): Promise<string | undefined> {
  const state = await notificationState(tx);
  if (state !== "on" && state !== "broken") return undefined;
  const relay = (await subscribedTo.get(tx))?.relay;
  return (await listPaired(tx)).some((agent) => agent.relay === relay) ? relay : busiestRelay(tx);
}

/** Renews the subscription if it has lapsed or the relay has a new key, and gives it to each channel that lacks it. */
export function registerDevice(): Promise<void> {
  return inTurn(async () => {
    const relay = await read(currentRelay);
    if (relay) await registerAll(relay, await subscribeTo(relay));
  });
}

/** Registers each new channel, whichever screen is open when its pairing gets that far. */
export function watchChannels() {
  let known: string | undefined;
  async function look() {
    const channels = JSON.stringify(
      (await read(listChannels)).map(({ id, state, relay }) => [id, state, relay]),
    );
    if (channels === known) return;
    known = channels;
    await registerDevice();
  }
  // The next resume tries again, and until then the screens name the agent that cannot notify.
  onChange(() => void look().catch(() => {}));
}

/** Has the relay send a push, the same way that a request's travels. */
export function sendTestPush(): Promise<void> {
  return inTurn(async () => {
    const relay = await read(currentRelay);
    const agent = (await read(listPaired)).find((paired) => paired.relay === relay);
    if (!agent) throw new Error("Pair an agent first: notifications travel through its channel.");
    if (!(await register(agent, await subscribeTo(agent.relay), true))) {
      throw new Error(
        "The relay could not hand a notification to this phone’s push service. Its log says why.",
      );
    }
  });
}
