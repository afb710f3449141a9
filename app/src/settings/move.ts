// A relay that has moved, with its data, to the address in Settings.
import { requireOwner } from "../features/owner.ts";
import { followRelay } from "../notifications/subscription.ts";
import { knowsChannel } from "../protocol/relay.ts";
import { listAgents, updateAgent } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";

/** Points the pairings on one address at another, if the relay there knows them. Returns the names of any it does not. */
export async function moveRelay(from: string, to: string): Promise<string[]> {
  // Asking the new address gives it the channels' tokens, so the owner is checked before that.
  await write(requireOwner);
  const agents = (await read(listAgents)).filter(({ relay, state }) => relay === from && state === "paired");
  const known = await Promise.all(agents.map((agent) => knowsChannel({ ...agent, relay: to })));
  const moved = agents.filter((_, i) => known[i]);
  if (moved.length === 0) {
    throw new Error(
      `The relay at ${new URL(to).host} does not have these pairings. Pair the agents again there.`,
    );
  }
  await write(async (tx) => {
    for (const agent of moved) {
      await updateAgent(tx, agent.id, { relay: to });
      await appendLog(tx, agent, {
        kind: "agent",
        outcome: "changed",
        title: "Its relay moved",
        detail: `From ${from} to ${to}`,
      });
    }
    await followRelay(tx, from, to);
  });
  return agents.filter((_, i) => !known[i]).map(({ name }) => name);
}
