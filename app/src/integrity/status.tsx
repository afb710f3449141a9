// How each agent stands, on other features' screens.
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  Badge,
  Banner,
  formatAgo,
  Group,
  Prose,
  Row,
  type Tone,
  useLive,
  useNow,
} from "../ui/index.ts";
import { hostName } from "./hosts.ts";
import { type Hook, isHardened, isQuiet, type Problem, type Protection, protection } from "./presence.ts";
import { reviewPath } from "./review.ts";
import { standing } from "./standing.ts";

const STATES: Record<Protection, [tone: Tone, label: string, meaning: string]> = {
  protected: ["good", "Protected", "Its hook has held real tool calls, and nothing is wrong with it."],
  quiet: [
    "warn",
    "Gone quiet",
    "Its heartbeats have stopped. It may be idle or switched off, or its hook may be gone.",
  ],
  faulty: [
    "bad",
    "Denying every call",
    "It cannot use its rules, so it lets nothing run until that is fixed.",
  ],
  broken: ["bad", "Not protected", "A hook cannot run. `agentcli doctor` on its machine says more."],
  untried: [
    "neutral",
    "Hook not run yet",
    "Its hook is installed. Have the agent use any tool, and this will change.",
  ],
  unhooked: [
    "warn",
    "Not protected",
    "No hook is installed, so it asks only when it chooses to. On its machine, run `agentcli init`",
  ],
  unknown: ["neutral", "No heartbeat yet", "On its machine, run `agentcli heartbeat`"],
};

function StateBadge({ state }: { state: Protection }) {
  const [tone, label] = STATES[state];
  return (
    <Badge tone={tone} icon={state === "protected" ? "shield" : undefined}>
      {label}
    </Badge>
  );
}

export function StatusBadges({ agent }: { agent: Agent }) {
  const now = useNow(30_000);
  const { value } = useLive((tx) => standing(tx, agent), [agent.id]);
  if (!value) return null;
  const { presence, alert, seen } = value;
  const state = protection(presence, now);
  return (
    <>
      <StateBadge state={state} />
      {presence && state !== "quiet" && isQuiet(presence, now) && <StateBadge state="quiet" />}
      {alert && <Badge tone="bad">Files changed</Badge>}
      {seen > 0 && <span>Seen {formatAgo(seen, now)}</span>}
    </>
  );
}

export function StatusSection({ agent }: { agent: Agent }) {
  const now = useNow(30_000);
  const { value } = useLive((tx) => standing(tx, agent), [agent.id]);
  if (!value) return null;
  const { presence, alert, seen } = value;
  const state = protection(presence, now);
  const paired = agent.state === "paired";
  return (
    <>
      {presence?.faults.map((fault) => (
        <ProblemBanner tone="bad" title="It is denying every call" problem={fault} />
      ))}
      {presence?.hooks.flatMap(({ name, problems }) =>
        problems.map((problem) => (
          <ProblemBanner tone="warn" title={`Problem with ${name}`} problem={problem} />
        )),
      )}
      <Group footer={paired && <Prose text={STATES[state][2]} />}>
        {paired && <Row title="Protection" value={<StateBadge state={state} />} />}
        <Row title="Last seen" value={seen > 0 ? formatAgo(seen, now) : "Never"} />
        <Row title="Version" value={<AgentText text={agent.version || "Unknown"} />} />
        {(presence || alert) && (
          <Row
            title="Protected files"
            value={alert ? <Badge tone="bad">Review</Badge> : "Unchanged"}
            to={reviewPath(agent.id)}
          />
        )}
      </Group>
      {paired && presence && <Hosts hooks={presence.hooks} />}
    </>
  );
}

function ProblemBanner({ tone, title, problem }: { tone: Tone; title: string; problem: Problem }) {
  return (
    <Banner tone={tone} title={<AgentText text={title} />}>
      <div class="stack">
        <p class="sentence">
          <Prose text={`${problem.what}.`} />
        </p>
        {problem.fix && (
          <p>
            <Prose text={`To fix it, ${problem.fix}`} />
          </p>
        )}
      </div>
    </Banner>
  );
}

const HARDENING =
  "A hardened host runs the hook from settings that only an administrator can change. `agentcli harden` sets that up.";

function Hosts({ hooks }: { hooks: Hook[] }) {
  const hosts = [...new Set(hooks.map(({ host }) => host))];
  if (hosts.length === 0) return null;
  return (
    <Group title="Hosts" footer={<Prose text={HARDENING} />}>
      {hosts.map((host) => (
        <Row
          key={host}
          title={<AgentText text={hostName(host)} />}
          value={isHardened(hooks, host) ? <Badge tone="good">Hardened</Badge> : "Not hardened"}
        />
      ))}
    </Group>
  );
}
