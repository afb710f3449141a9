// Feeds waiting transfers to the outbox while the page is open.
import { read, write } from "../storage/db.ts";
import { hastenCollection } from "./filter/memory.ts";
import { due, hasRoom, queueNext } from "./transfers.ts";

/** A part costs DynamoDB 256 write units, and one partition takes 1,000 a second. This stays under half of that. */
const PACE_MS = 600;
const IDLE_MS = 60_000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** Sends what is due now, and keeps looking. */
export async function wakeSender(): Promise<void> {
  let busy = false;
  try {
    // A write wakes every screen, so it is made only when there is something to queue.
    const room = await read(async (tx) =>
      Promise.all((await due(tx, Date.now())).map(({ agentId }) => hasRoom(tx, agentId))),
    );
    busy = room.length > 0;
    if (room.includes(true)) {
      await write((tx) => queueNext(tx, Date.now()));
      hastenCollection();
    }
  } finally {
    clearTimeout(timer);
    // The screens report storage that fails; here the next turn tries again.
    timer = setTimeout(() => void wakeSender().catch(() => {}), busy ? PACE_MS : IDLE_MS);
  }
}
