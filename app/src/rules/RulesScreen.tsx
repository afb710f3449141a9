import { getPresence, protection } from "../integrity/presence.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  ask,
  Badge,
  Banner,
  Button,
  Empty,
  formatCount,
  formatDuration,
  Group,
  IconButton,
  Loaded,
  Row,
  Screen,
  useLive,
  useNow,
  WithAgent,
} from "../ui/index.ts";
import { AgentSwitches } from "./AgentSwitches.tsx";
import { byCategory } from "./catalog.ts";
import { revokeGrant } from "./grants.ts";
import { getOffer } from "./offer.ts";
import { isApplied, liveGrants, type Policy } from "./policy.ts";
import { RuleFiles } from "./RuleFiles.tsx";
import { listOthers } from "./saved.ts";
import { OfferBanner, rulesPath, usePolicy } from "./slots.tsx";
import { Strength } from "./Strength.tsx";
import { SwitchOffers } from "./SwitchOffers.tsx";

interface Props {
  agent: Agent;
  policy: Policy;
}

const offerWays = () => ask("New rule", () => <WithAgent>{(agent) => <Ways agent={agent} />}</WithAgent>);

export function RulesScreen() {
  return (
    <Screen title="Rules" actions={<IconButton icon="plus" label="New rule" onClick={offerWays} />}>
      <WithAgent>{(agent) => <AgentRules agent={agent} />}</WithAgent>
    </Screen>
  );
}

function AgentRules({ agent }: { agent: Agent }) {
  const offer = useLive((tx) => getOffer(tx, agent.id), [agent.id]).value;
  return (
    <Loaded live={usePolicy(agent.id)}>
      {(policy) => (
        <>
          <Delivery agent={agent} policy={policy} />
          {offer && <OfferBanner agent={agent} offer={offer} />}
          <SwitchOffers agent={agent} policy={policy} />
          <Grants agent={agent} policy={policy} />
          {policy.directives.length === 0 && (
            <Empty icon="rules" title="No rules yet">
              Apart from any rules files, {agent.name} asks only before changing its own safeguards.
            </Empty>
          )}
          {byCategory(policy.directives).map(([label, rules]) => (
            <Group key={label} title={label}>
              {rules.map((rule) => (
                <Row
                  key={rule.id}
                  title={rule.title}
                  detail={<Strength rule={rule} can={agent.can} />}
                  to={rulesPath(agent, rule.id)}
                />
              ))}
            </Group>
          ))}
          <RuleFiles agent={agent} />
          <Ways agent={agent} />
          <AgentSwitches agent={agent} policy={policy} />
        </>
      )}
    </Loaded>
  );
}

/** Says whether the agent holds these rules, and whether anything there enforces them. */
function Delivery({ agent, policy }: Props) {
  const presence = useLive((tx) => getPresence(tx, agent.id), [agent.id]).value;
  const state = protection(presence);
  if (agent.state !== "paired") {
    return (
      <Banner tone="bad" title="Disconnected">
        These rules no longer reach {agent.name}. Pair it again, then copy them over.
      </Banner>
    );
  }
  const details = (
    <Button small to={`/agents/${encodeURIComponent(agent.id)}`}>
      See why
    </Button>
  );
  return (
    <>
      <p class="inline footnote" role="status">
        {isApplied(policy) ? (
          <>
            <Badge tone="good" icon="check">
              Applied
            </Badge>
            {agent.name} holds these rules.
          </>
        ) : (
          <>
            <Badge tone="warn" icon="clock">
              Not yet applied
            </Badge>
            {agent.name} fetches them at its next turn.
          </>
        )}
      </p>
      {(state === "broken" || state === "unhooked") && (
        <Banner tone="warn" title="Not protected" action={details}>
          Without a working hook, even an enforced rule depends on the agent choosing to ask.
        </Banner>
      )}
    </>
  );
}

function Grants({ agent, policy }: Props) {
  const now = useNow(10_000);
  const grants = liveGrants(policy, now);
  if (grants.length === 0) return null;
  return (
    <Group title="Grants" footer="These run without asking. Each use is in the history.">
      {grants.map(({ id, label, command, endsAt, uses }) => (
        <Row
          key={id}
          title={<AgentText text={label} />}
          detail={
            <>
              {command && <AgentText code text={command} />}
              {formatDuration(endsAt - now)} left · used {formatCount(uses, "time")}
            </>
          }
          value={
            <Button small kind="danger" onClick={() => write((tx) => revokeGrant(tx, agent, id))}>
              Revoke
            </Button>
          }
        />
      ))}
    </Group>
  );
}

function Ways({ agent }: { agent: Agent }) {
  const others = useLive((tx) => listOthers(tx, agent.id), [agent.id]).value ?? [];
  return (
    <Group>
      <Row icon="edit" title="Write a rule" to={rulesPath(agent, "add/own")} />
      <Row icon="rules" title="Add from templates" to={rulesPath(agent, "add/templates")} />
      {others.length > 0 && (
        <Row icon="copy" title="Copy from another agent" to={rulesPath(agent, "add/copy")} />
      )}
    </Group>
  );
}
