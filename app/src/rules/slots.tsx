// What the policy adds to other features' screens.
import { Fragment } from "preact";
import { can, listAgents } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Badge,
  Banner,
  Button,
  chosenAgent,
  formatCount,
  formatDuration,
  Group,
  navigate,
  Row,
  Toggle,
  useLive,
  useNow,
} from "../ui/index.ts";
import { getOffer, type Offer } from "./offer.ts";
import { getPolicy, isApplied, liveGrants, type Policy } from "./policy.ts";
import { isAtDesk, setAtDesk, setPaused } from "./switches.ts";

export const usePolicy = (agentId: string) => useLive((tx) => getPolicy(tx, agentId), [agentId]);

export const rulesPath = (agent: Agent, rest: string) => `/rules/${encodeURIComponent(agent.id)}/${rest}`;

const pause = (agent: Agent, paused: boolean) => write((tx) => setPaused(tx, agent, paused));

/** What can still run after a pause. An agent that knows never-rules fetches the policy before any effect. */
const pauseDelay = (agent: Agent) =>
  can(agent, "never")
    ? "What a rule restricts is stopped at once, and so is an idle agent’s next call with an effect, such as deleting. Anything else may go on for about a minute."
    : "What a rule restricts is stopped at once. Anything else, even deleting or deploying, may go on for about a minute, or for one more call if it was idle.";

const OFFLINE = "An agent that cannot reach the relay goes on as before.";

export function PauseToggle({ agent, policy }: { agent: Agent; policy: Policy }) {
  return (
    <Toggle
      label="Pause agent"
      detail={`${pauseDelay(agent)} ${OFFLINE}`}
      checked={policy.paused}
      onChange={(paused) => pause(agent, paused)}
    />
  );
}

function PausedBanner({ agent, policy }: { agent: Agent; policy: Policy }) {
  const resume = (
    <Button small onClick={() => pause(agent, false)}>
      Resume
    </Button>
  );
  return (
    <Banner tone="warn" icon="pause" title={`${agent.name} is paused`} action={resume}>
      {isApplied(policy)
        ? "Every call is denied."
        : `Not yet applied: the agent has not confirmed it. ${pauseDelay(agent)}`}
    </Banner>
  );
}

function DeskBanner({ agent, policy }: { agent: Agent; policy: Policy }) {
  const now = useNow(10_000);
  if (!isAtDesk(policy, now)) return null;
  const end = (
    <Button small onClick={() => write((tx) => setAtDesk(tx, agent, 0))}>
      Ask here again
    </Button>
  );
  return (
    <Banner title={`${agent.name} asks at your desk`} action={end}>
      For another {formatDuration(policy.deskUntil! - now)}.
    </Banner>
  );
}

export function OfferBanner({ agent, offer }: { agent: Agent; offer: Offer }) {
  const review = (
    <Button small to={rulesPath(agent, "add/offered")}>
      Review the rules
    </Button>
  );
  return (
    <Banner
      icon="rules"
      title={`${agent.name} offers ${formatCount(offer.rules.length, "rule")}`}
      action={review}
    >
      They are in its rules file, which this phone cannot change. Move them here to manage them with the rest.
    </Banner>
  );
}

export function PolicyBanners() {
  const live = useLive(async (tx) => {
    const agents = (await listAgents(tx)).filter(({ state }) => state === "paired");
    return Promise.all(
      agents.map(async (agent) => ({
        agent,
        policy: await getPolicy(tx, agent.id),
        offer: await getOffer(tx, agent.id),
      })),
    );
  });
  return live.value?.map(({ agent, policy, offer }) => (
    <Fragment key={agent.id}>
      {policy.paused && <PausedBanner agent={agent} policy={policy} />}
      {policy.deskUntil && <DeskBanner agent={agent} policy={policy} />}
      {offer && <OfferBanner agent={agent} offer={offer} />}
    </Fragment>
  ));
}

export function PolicyBadge({ agent }: { agent: Agent }) {
  const policy = usePolicy(agent.id).value;
  return (
    <>
      {policy?.paused && (
        <Badge tone="warn" icon="pause">
          Paused
        </Badge>
      )}
      {policy && !isApplied(policy) && <Badge>Rules not yet applied</Badge>}
    </>
  );
}

export function PolicySection({ agent }: { agent: Agent }) {
  const policy = usePolicy(agent.id).value;
  if (!policy) return null;
  const grants = liveGrants(policy).length;
  const summary = [
    `${policy.directives.filter(({ enabled }) => enabled).length} on`,
    grants > 0 && formatCount(grants, "grant"),
    !isApplied(policy) && "not yet applied",
  ];
  function open() {
    chosenAgent.value = agent.id;
    navigate("/rules");
  }
  return (
    <Group>
      <Row title="Rules" value={summary.filter(Boolean).join(" · ")} onClick={open} />
      {agent.state === "paired" && <PauseToggle agent={agent} policy={policy} />}
    </Group>
  );
}
