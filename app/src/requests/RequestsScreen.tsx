import { NoAgentsHere } from "../devices/NoAgentsHere.tsx";
import type { RouteProps } from "../features/feature.ts";
import { features } from "../features/list.ts";
import { contact } from "../inbox/sync.ts";
import { listAllAgents } from "../storage/agents.ts";
import type { ReadTx } from "../storage/db.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import { Empty, IconButton, Loaded, Screen, Slot, Spinner, useLive } from "../ui/index.ts";
import { opening } from "../ui/opening.ts";
import { Banners } from "./Banners.tsx";
import { Recent } from "./Recent.tsx";
import { RequestCard } from "./RequestCard.tsx";

export async function loadRequests(tx: ReadTx) {
  const [agents, requests] = await Promise.all([listAllAgents(tx), tx.objectStore("requests").getAll()]);
  // Oldest first: a new card goes below the others, and moves none of them.
  return { agents, requests: requests.toSorted((a, b) => a.receivedAt - b.receivedAt) };
}

export function RequestsScreen({ params }: RouteProps) {
  const actions = (
    <>
      <IconButton icon="clock" label="History" to="/history" />
      <IconButton icon="settings" label="Settings" to="/settings" />
    </>
  );
  return (
    <Screen title="Requests" actions={actions}>
      {!opening.value && features.map(({ banner }) => banner && <Slot load={banner} props={{}} />)}
      <Loaded live={useLive(loadRequests)}>
        {({ agents, requests }) => (
          <>
            <Banners agents={agents} requests={requests} />
            <Waiting agents={agents} requests={requests} params={params} />
            {!opening.value && <Recent agents={agents} requests={requests} />}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Waiting({ agents, requests, params }: RouteProps & { agents: Agent[]; requests: StoredRequest[] }) {
  const cards = requests.flatMap((request) => {
    const agent = agents.find(({ id }) => id === request.agentId);
    if (!agent || request.state !== "waiting") return [];
    const wanted = params.agent === agent.id && params.request === request.id;
    return <RequestCard key={`${agent.id} ${request.id}`} agent={agent} request={request} wanted={wanted} />;
  });
  const held = requests.some(({ state }) => state === "held");
  return (
    <>
      <p class="visually-hidden" role="status">
        {cards.length > 0 && `${cards.length} waiting`}
      </p>
      {cards.length > 0 ? cards : !held && <NothingWaiting agents={agents} />}
    </>
  );
}

function NothingWaiting({ agents }: { agents: Agent[] }) {
  if (agents.length === 0) return <NoAgentsHere />;
  const paired = agents.filter((agent) => agent.state === "paired");
  if (paired.length > 0 && paired.every(({ id }) => contact.value[id] === undefined)) {
    return <Spinner label="Checking for requests…" />;
  }
  if (paired.length > 0 && paired.every(({ id }) => contact.value[id] === "unreachable")) {
    return (
      <Empty icon="offline" tone="neutral" title="Nothing has arrived">
        The app keeps trying while it is open.
      </Empty>
    );
  }
  return (
    <Empty icon="check" tone="good" title="Nothing is waiting">
      When an agent needs your approval, its request appears here.
    </Empty>
  );
}
