import type { Agent, StoredRequest } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import { formatAgo, Group, Row, useNow } from "../ui/index.ts";
import { outcomeOf } from "./outcome.ts";
import { OutcomeBadge } from "./OutcomeBadge.tsx";

const SHOWN = 3;

/** The last few settled requests, and every answer that is still unsent. */
export function Recent({ agents, requests }: { agents: Agent[]; requests: StoredRequest[] }) {
  const now = useNow(30_000);
  const settled = requests
    .filter((request) => request.settledAt !== undefined)
    .toSorted((a, b) => b.settledAt! - a.settledAt!)
    .filter((request, i) => i < SHOWN || outcomeOf(request).result === "unsent");
  if (settled.length === 0) return null;
  return (
    <Group title="Recent">
      {settled.map((request) => {
        const name = agents.find(({ id }) => id === request.agentId)?.name;
        const detail = (
          <span class="inline">
            <OutcomeBadge of={outcomeOf(request)} />
            <span>
              {name} · {formatAgo(request.settledAt!, now)}
            </span>
          </span>
        );
        return (
          <Row key={`${request.agentId} ${request.id}`} title={excerpt(request.title, 80)} detail={detail} />
        );
      })}
      <Row title="All history" to="/history" />
    </Group>
  );
}
