// The switches for a whole agent.
import { can } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { ask, Button, formatCount, formatDuration, Group, Toggle, useNow } from "../ui/index.ts";
import type { Policy } from "./policy.ts";
import { PauseToggle } from "./slots.tsx";
import { DESK_HOURS, isAtDesk, setAllowOpaque, setAtDesk, setAway, setSectionOnly } from "./switches.ts";

interface Props {
  agent: Agent;
  policy: Policy;
}

interface SwitchProps {
  agent: Agent;
  ability: string;
  label: string;
  detail: string;
  checked: boolean;
  onChange(on: boolean): unknown;
}

/** A switch that only some agents understand. It can always be turned off. */
function NewerSwitch({ agent, ability, detail, ...toggle }: SwitchProps) {
  const able = can(agent, ability);
  const why = agent.can ? "Needs a newer agentcli" : "Waiting for the agent";
  return <Toggle {...toggle} detail={able ? detail : why} disabled={!able && !toggle.checked} />;
}

const askForHowLong = () =>
  ask<number>("At my desk", (done) => (
    <>
      <p class="muted">
        Whoever is at that keyboard can then approve. Changes to the safeguards, hidden commands and the vault
        still come to this phone.
      </p>
      <div class="stack">
        {DESK_HOURS.map((hours) => (
          <Button onClick={() => done(hours)}>For {formatCount(hours, "hour")}</Button>
        ))}
      </div>
    </>
  ));

export function AgentSwitches({ agent, policy }: Props) {
  const now = useNow(10_000);
  const atDesk = isAtDesk(policy, now);
  async function sitDown(on: boolean) {
    const hours = on ? await askForHowLong() : 0;
    if (hours !== undefined) await write((tx) => setAtDesk(tx, agent, hours));
  }
  const left = atDesk ? `${formatDuration(policy.deskUntil! - now)} left. ` : "";
  return (
    <>
      <Group title="Where you are">
        <NewerSwitch
          agent={agent}
          ability="desk"
          label="At my desk"
          detail={`${left}You answer at the host’s own prompt, where it has one`}
          checked={atDesk}
          onChange={sitDown}
        />
        <NewerSwitch
          agent={agent}
          ability="away"
          label="Away"
          detail="The agent goes on without waiting, and you have a day to answer"
          checked={Boolean(policy.away)}
          onChange={(away) => write((tx) => setAway(tx, agent, away))}
        />
      </Group>
      <Group
        title="For the whole agent"
        footer="Changes to its own rules, hooks and pairing are always asked about."
      >
        <Toggle
          label="Ask about hidden commands"
          detail="Such as curl … | sh, while any rule is enforced. A never-rule or a rules file asks regardless"
          checked={!policy.allowOpaque}
          onChange={(asking) => write((tx) => setAllowOpaque(tx, agent, !asking))}
        />
        <NewerSwitch
          agent={agent}
          ability="section-only"
          label="Guard only the rules’ section"
          detail="The rest of AGENTS.md and CLAUDE.md can be edited without asking"
          checked={Boolean(policy.sectionOnly)}
          onChange={(on) => write((tx) => setSectionOnly(tx, agent, on))}
        />
        <PauseToggle agent={agent} policy={policy} />
      </Group>
    </>
  );
}
