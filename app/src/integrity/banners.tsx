// What is wrong with any agent, above the list of requests.
import { setPaused } from "../rules/switches.ts";
import { isPaused } from "../rules/policy.ts";
import { listAgents } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { Banner, Button, formatAgo, Prose, useLive } from "../ui/index.ts";
import { denyingAll, protection } from "./presence.ts";
import { headline, reviewPath, summary } from "./review.ts";
import { type Standing, standing } from "./standing.ts";
import { dismissWarning, type Warning, warningTitle } from "./warnings.ts";

export function AlertBanners() {
  const { value = [] } = useLive(async (tx) => {
    const agents = (await listAgents(tx)).filter(({ state }) => state === "paired");
    return Promise.all(agents.map((agent) => standing(tx, agent)));
  });
  return (
    <>
      {value.map((one) => (
        <AgentBanners key={one.agent.id} {...one} />
      ))}
    </>
  );
}

const link = (to: string, label: string) => (
  <Button small to={to}>
    {label}
  </Button>
);

function AgentBanners({ agent, alert, presence, warnings }: Standing) {
  const state = protection(presence);
  const why = link(`/agents/${encodeURIComponent(agent.id)}`, "See why");
  return (
    <>
      {alert && (
        <Banner tone="bad" title={headline(agent, alert)} action={link(reviewPath(agent.id), "Review")}>
          {summary(alert)}
        </Banner>
      )}
      {state === "broken" && <Banner tone="warn" title={`${agent.name} is not protected`} action={why} />}
      {state === "faulty" && <Banner tone="bad" title={denyingAll(agent)} action={why} />}
      {warnings
        .filter(({ kind }) => kind !== "rules" || state !== "faulty")
        .map((warning) => (
          <WarningBanner key={warning.kind} agent={agent} warning={warning} />
        ))}
    </>
  );
}

function WarningBanner({ agent, warning }: { agent: Agent; warning: Warning }) {
  const paused = useLive((tx) => isPaused(tx, agent.id), [agent.id]).value;
  const pause = () =>
    write(async (tx) => {
      await setPaused(tx, agent, true);
      await dismissWarning(tx, agent.id, warning.kind);
    });
  const actions = (
    <>
      {warning.kind === "flood" && !paused && (
        <Button small kind="danger" onClick={pause}>
          Pause agent
        </Button>
      )}
      <Button small onClick={() => write((tx) => dismissWarning(tx, agent.id, warning.kind))}>
        Dismiss
      </Button>
    </>
  );
  return (
    <Banner tone="warn" title={warningTitle(agent, warning)} action={actions}>
      <p class="sentence">
        <Prose text={warning.text} />
      </p>
      <p class="footnote">Reported {formatAgo(warning.sentAt)}</p>
    </Banner>
  );
}
