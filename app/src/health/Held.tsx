// What the agent holds, and withdrawing it.
import { can } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { AgentText, Banner, confirm, formatAgo, Group, Row } from "../ui/index.ts";
import { CAN_FORGET, type Holdings } from "./holdings.ts";
import metrics from "./metrics.json" with { type: "json" };
import { wakeSender } from "./sender.ts";
import { labelsOf, withdraw } from "./transfers.ts";
import { counted, period } from "./wording.ts";

interface Props {
  agent: Agent;
  held: Holdings | undefined;
  /** Whether anything was ever shared from this phone. */
  shared: boolean;
}

export function Held({ agent, held, shared }: Props) {
  if (held) return <Report agent={agent} held={held} />;
  if (!shared) return null;
  if (!can(agent, CAN_FORGET)) {
    return (
      <Banner tone="warn" title="Withdrawing needs a newer agentcli">
        Until it is upgraded, {agent.name} does not say what it holds from earlier shares.
      </Banner>
    );
  }
  return (
    <Group title={`Held by ${agent.name}`} footer="It says what it holds at its next heartbeat.">
      <Row tone="bad" title="Withdraw everything" onClick={() => askToWithdraw(agent, [])} />
    </Group>
  );
}

function Report({ agent, held }: { agent: Agent; held: Holdings }) {
  const shown = metrics.filter(({ key }) => held.metrics[key]?.days);
  const notes = [
    `As it said ${formatAgo(held.at)}.`,
    held.watching && "It also reads a folder of exports.",
    shown.length > 0 && "Tap a metric to withdraw it.",
  ];
  return (
    <Group title={`Held by ${agent.name}`} footer={notes.filter(Boolean).join(" ")}>
      {held.days === 0 && <Row title="No health data" />}
      {shown.map(({ key, label }) => (
        <Row
          key={key}
          title={label}
          detail={<AgentText text={period(held.metrics[key]!)} />}
          value={counted(held.metrics[key]!.days, "day")}
          onClick={() => askToWithdraw(agent, [key])}
        />
      ))}
      {held.unreadable > 0 && (
        <Row icon="alert" tone="warn" title={`${counted(held.unreadable, "day")} that it cannot read`} />
      )}
      {(held.days > 0 || held.watching) && (
        <Row tone="bad" title="Withdraw everything" onClick={() => askToWithdraw(agent, [])} />
      )}
    </Group>
  );
}

async function askToWithdraw(agent: Agent, keys: string[]) {
  const agreed = await confirm({
    title: `Withdraw ${labelsOf(keys) || "all health data"}?`,
    text: `${agent.name} removes the figures from its snapshots and its dashboard. What it has copied elsewhere, or said in a conversation, stays.`,
    action: "Remove from the agent",
    danger: true,
  });
  if (!agreed) return;
  await write((tx) => withdraw(tx, agent, keys));
  await wakeSender();
}
