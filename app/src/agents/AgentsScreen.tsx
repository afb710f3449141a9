import { JOIN_PATH } from "../devices/link.ts";
import { NoAgentsHere } from "../devices/NoAgentsHere.tsx";
import { isGuestOnly } from "../devices/role.ts";
import { featuresFor } from "../features/list.ts";
import { contact } from "../inbox/sync.ts";
import { listAllAgents } from "../storage/agents.ts";
import type { Agent } from "../storage/schema.ts";
import { Badge, Button, Group, IconButton, Loaded, Row, Screen, Slot, useLive } from "../ui/index.ts";
import { FormerAgents } from "./FormerAgents.tsx";

export function AgentsScreen() {
  const guestOnly = useLive(isGuestOnly).value;
  const live = useLive(listAllAgents);
  return (
    <Screen title="Agents" actions={<IconButton icon="settings" label="Settings" to="/settings" />}>
      <Loaded live={live}>
        {(agents) =>
          agents.length === 0 ? (
            <NoAgentsHere />
          ) : (
            <>
              <Group>
                {agents.map((agent) => (
                  <Row
                    key={agent.id}
                    icon="agent"
                    title={agent.name}
                    detail={<Badges agent={agent} />}
                    to={`/agents/${encodeURIComponent(agent.id)}`}
                  />
                ))}
              </Group>
              {!guestOnly && (
                <Button icon="plus" to="/agents/pair">
                  Pair agent
                </Button>
              )}
            </>
          )
        }
      </Loaded>
      {!(guestOnly && live.value?.length === 0) && (
        <Button kind="plain" small icon="person" to={JOIN_PATH}>
          I have an invitation
        </Button>
      )}
      <FormerAgents />
    </Screen>
  );
}

function Badges({ agent }: { agent: Agent }) {
  if (agent.state === "revoked") return <Badge tone="bad">Disconnected</Badge>;
  return (
    <span class="inline">
      {contact.value[agent.id] === "unreachable" && <Badge tone="warn">Relay unreachable</Badge>}
      {featuresFor(agent).map(({ agentBadge }) => agentBadge && <Slot load={agentBadge} props={{ agent }} />)}
    </span>
  );
}
