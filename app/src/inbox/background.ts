// The service worker's one round with the relay.
import type { Notice } from "../features/feature.ts";
import { isConnected } from "../storage/agents.ts";
import { read } from "../storage/db.ts";
import { receive } from "./inbox.ts";
import { flush } from "./outbox.ts";

/** The system gives a worker only a few seconds. */
const FETCH_MS = 6000;

/** Empties each agent's mailbox and outbox, as far as time and the network allow, and returns what there is to tell. */
export async function receiveAll(): Promise<{ notices: Notice[]; complete: boolean }> {
  const agents = (await read((tx) => tx.objectStore("agents").getAll())).filter(isConnected);
  const deadline = AbortSignal.timeout(FETCH_MS);
  const notices: Notice[] = [];
  const fetched = agents.map(async (agent) => {
    for (let more = true; more;) {
      const batch = await receive(agent, 0, deadline);
      notices.push(...batch.notices);
      more = batch.count > 0;
    }
    await flush(agent.id);
  });
  const complete = await Promise.race([
    Promise.allSettled(fetched).then((all) => all.every(({ status }) => status === "fulfilled")),
    new Promise<boolean>((resolve) => deadline.addEventListener("abort", () => resolve(false))),
  ]);
  return { notices, complete };
}
