import { listAgents } from "../storage/agents.ts";
import { confirm, formatList, Group, Row, toast, useLive } from "../ui/index.ts";
import { moveRelay } from "./move.ts";

const hostOf = (relay: string) => new URL(relay).host;

/** The relays other than `current` that agents are paired on. Each may have moved to `current`. */
export function OtherRelays({ current }: { current: string }) {
  const agents = (useLive(listAgents).value ?? []).filter(
    ({ state, relay }) => state === "paired" && relay !== current,
  );
  return [...new Set(agents.map(({ relay }) => relay))].map((relay) => (
    <Group key={relay} title="On another relay">
      <Row
        icon="server"
        title={formatList(agents.filter((a) => a.relay === relay).map(({ name }) => name))}
        detail={relay}
      />
      <Row
        tone="accent"
        title={`That relay has moved to ${hostOf(current)}`}
        onClick={() => move(relay, current)}
      />
    </Group>
  ));
}

async function move(from: string, to: string) {
  const sure = await confirm({
    title: "Use the new address?",
    text: `Do this only if ${hostOf(to)} is the same relay, with its data. If the old address is gone, also change RELAY_URL in each agent’s secrets file.`,
    action: "Use the new address",
  });
  if (!sure) return;
  const left = await moveRelay(from, to);
  toast(left.length > 0 ? `Moved, except ${formatList(left)}, which it does not know` : "Moved");
}
