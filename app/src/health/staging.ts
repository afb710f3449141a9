// Stores a filtered export one part at a time, so that it is never all in memory. It becomes a share only when whole.
import { read, write } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import type { Filtered } from "./filter/filter.ts";
import { hastenCollection, release } from "./filter/memory.ts";
import { PART_SIZE } from "./filter/parts.ts";
import type { Selection } from "./filter/selection.ts";
import { beginTransfer, dropParts, putPart, type Transfer } from "./transfers.ts";

/** Parts that no share has yet. */
const drafts = records<Pick<Transfer, "id" | "parts">>("health-draft");

const inTurn = (work: () => Promise<void>) => navigator.locks.request("health draft", work);

/** Stores a share for sending. */
export const storeShare = (agent: Agent, selection: Selection, filtered: Filtered, now = Date.now()) =>
  inTurn(async () => {
    const { gzip, kept, undated } = filtered;
    const draft = { id: crypto.randomUUID(), parts: Math.ceil(gzip.size / PART_SIZE) };
    for (let i = 0; i < draft.parts; i++) {
      const part = new Uint8Array(await gzip.slice(i * PART_SIZE, (i + 1) * PART_SIZE).arrayBuffer());
      await write(async (tx) => {
        await drafts.put(tx, agent.id, draft.id, draft);
        await putPart(tx, agent.id, draft.id, i, part);
      });
      release(part);
      if (i % 16 === 0) hastenCollection();
    }
    const count = Object.values(kept).reduce((sum, n) => sum + n, 0);
    await write(async (tx) => {
      await drafts.delete(tx, agent.id, draft.id);
      await beginTransfer(tx, agent, { ...draft, selection, records: count, undated }, now);
    });
  }).finally(dropDrafts);

/** Removes the parts that a failure or a closed page left behind. */
export const dropDrafts = () =>
  inTurn(async () => {
    for (const { agentId, value } of await read((tx) => drafts.list(tx))) {
      await write(async (tx) => {
        await dropParts(tx, agentId, value);
        await drafts.delete(tx, agentId, value.id);
      });
    }
  });
