import type { RouteProps } from "../features/feature.ts";
import { GuardedButton } from "../requests/GuardedButton.tsx";
import { setPaused } from "../rules/switches.ts";
import { isPaused } from "../rules/policy.ts";
import { getAgent } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  Banner,
  Button,
  Empty,
  formatDateTime,
  Group,
  Loaded,
  Prose,
  Row,
  Screen,
  toast,
  useLive,
} from "../ui/index.ts";
import { accept, type Alert, alertOf, getReview, headline, KINDS, type Manifest } from "./review.ts";

export function ReviewScreen({ params: { agent: id = "" } }: RouteProps) {
  const live = useLive(
    async (tx) => ({
      agent: await getAgent(tx, id),
      review: await getReview(tx, id),
      paused: await isPaused(tx, id),
    }),
    [id],
  );
  return (
    <Screen title="Protected files" back={`/agents/${encodeURIComponent(id)}`}>
      <Loaded live={live}>
        {({ agent, review, paused }) => {
          if (!agent || !review) return <Empty icon="file" title="No report from this agent" />;
          const alert = alertOf(review);
          if (!alert) return <Unchanged agent={agent} manifest={review.latest} />;
          return (
            <Changes
              key={alert.revision}
              agent={agent}
              alert={alert}
              paused={paused}
              accepted={review.baseline.sequence}
            />
          );
        }}
      </Loaded>
    </Screen>
  );
}

function FileRow({ name, unreadable }: { name: string; unreadable?: boolean }) {
  const cut = name.lastIndexOf("/") + 1;
  return (
    <Row
      title={<AgentText text={name.slice(cut)} />}
      detail={<AgentText text={name.slice(0, cut)} />}
      value={unreadable ? KINDS.unreadable : undefined}
    />
  );
}

function Unchanged({ agent, manifest }: { agent: Agent; manifest: Manifest }) {
  return (
    <>
      <Banner tone="good" icon="shield" title="Nothing to review">
        At its last heartbeat, the files on {agent.name} were as you accepted them.
      </Banner>
      <Group title="Watched">
        {manifest.files.map(
          ({ name, hash }) => hash && <FileRow name={name} unreadable={hash === "unreadable"} />,
        )}
      </Group>
    </>
  );
}

interface ChangesProps {
  agent: Agent;
  alert: Alert;
  paused: boolean;
  /** The sequence of the manifest that the owner last accepted. */
  accepted: number;
}

function howToUndo(agent: Agent, accepted: number): string {
  // The first release, which lists no abilities, keeps no copies.
  if (!agent.can?.length || accepted === 0)
    return "Undo what should not be there by hand, or from version control.";
  return `\`agentcli restore ${accepted}\` there puts its instructions, rules files, skill and plugins back as you accepted them. For a host’s settings, run \`agentcli doctor\`.`;
}

function Changes({ agent, alert, paused, accepted }: ChangesProps) {
  async function acceptShown() {
    await write((tx) => accept(tx, agent, alert));
    toast("Accepted");
  }
  return (
    <>
      <Banner tone="bad" title={headline(agent, alert)}>
        First seen {formatDateTime(alert.raisedAt)}. {alert.doubts.join(" ")} Nothing is released from your
        vault to this agent until you accept.
      </Banner>
      {Object.entries(KINDS).map(([kind, label]) => {
        const names = alert.changes.filter((change) => change.kind === kind).map(({ name }) => name);
        return (
          names.length > 0 && (
            <Group title={label}>
              {names.map((name) => (
                <FileRow key={name} name={name} />
              ))}
            </Group>
          )
        );
      })}
      <p class="group-footer">
        {alert.upgrade ? "An upgrade changes agentcli, the skill and the plugins. " : ""}
        <Prose
          text={`If you did not expect this, pause the agent and look at these files on its machine. ${howToUndo(agent, accepted)}`}
        />
      </p>
      <div class="stack">
        <GuardedButton onClick={acceptShown}>Accept changes</GuardedButton>
        <Button kind="danger" disabled={paused} onClick={() => write((tx) => setPaused(tx, agent, true))}>
          {paused ? "Agent is paused" : "Pause agent"}
        </Button>
      </div>
    </>
  );
}
