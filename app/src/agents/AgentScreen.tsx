import { useState } from "preact/hooks";
import type { RouteProps } from "../features/feature.ts";
import { features, featuresFor } from "../features/list.ts";
import { deleteChannel } from "../protocol/relay.ts";
import { setAllowPlain } from "../requests/plain.ts";
import { getAgent } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  ask,
  Banner,
  Button,
  confirm,
  Empty,
  errorText,
  Field,
  Form,
  formatDateTime,
  goBack,
  Group,
  Loaded,
  preload,
  Row,
  Screen,
  Slot,
  Toggle,
  useLive,
} from "../ui/index.ts";
import { CarryOnOffer, CarryOnRow } from "./CarryOn.tsx";
import { forget, rename } from "./lifecycle.ts";
import { MAX_NAME } from "./name.ts";

/** A section that came late would move the rows below it under the owner's finger. */
export async function loadAgentScreen() {
  await Promise.allSettled(features.map(({ agentSection }) => agentSection && preload(agentSection)));
  return AgentScreen;
}

function AgentScreen({ params: { id = "" } }: RouteProps) {
  const live = useLive((tx) => getAgent(tx, id), [id]);
  return (
    <Screen title={live.value?.name ?? "Agent"} back="/agents">
      <Loaded live={live}>
        {(agent) =>
          agent ? <Details agent={agent} /> : <Empty icon="agent" title="This agent was removed" />
        }
      </Loaded>
    </Screen>
  );
}

function Details({ agent }: { agent: Agent }) {
  const allowPlain = (allow: boolean) => write((tx) => setAllowPlain(tx, agent, allow));
  const sections = featuresFor(agent).map(
    ({ agentSection }) => agentSection && <Slot load={agentSection} props={{ agent }} />,
  );
  if (agent.guest) return sections;
  return (
    <>
      {agent.state === "revoked" && (
        <Banner tone="bad" title="Disconnected">
          This pairing has ended, so no request can reach you and your rules may not be enforced. Pair the
          agent again, and it can carry on from here.
        </Banner>
      )}
      <CarryOnOffer agent={agent} />
      {sections}
      <Group>
        <Row title="History" to={`/history?agent=${encodeURIComponent(agent.id)}`} />
      </Group>
      <Group title="Pairing">
        <Row
          title="Name"
          value={agent.name}
          onClick={() => ask("Rename agent", (done) => <Rename agent={agent} done={done} />)}
        />
        <Row title="Paired" value={formatDateTime(agent.pairedAt ?? agent.createdAt)} />
        <Row title="Relay" value={new URL(agent.relay).host} />
        <CarryOnRow agent={agent} />
      </Group>
      <Group footer="For scripts that ask with curl. Whoever controls the relay can read, forge and answer these.">
        <Toggle label="Unencrypted requests" checked={agent.allowPlain === true} onChange={allowPlain} />
      </Group>
      <Button kind="danger" onClick={() => remove(agent)}>
        Remove agent
      </Button>
    </>
  );
}

function Rename({ agent, done }: { agent: Agent; done(): void }) {
  const [typed, setTyped] = useState(agent.name);
  async function save() {
    await write((tx) => rename(tx, agent.id, typed));
    done();
  }
  return (
    <Form onSubmit={save}>
      <Field label="Name" value={typed} onInput={setTyped} maxLength={MAX_NAME} />
      <Button kind="primary" submit>
        Save
      </Button>
    </Form>
  );
}

function afterRemoval({ state, unpaired }: Agent): string {
  if (unpaired) return "It has unpaired, so nothing from this phone is enforced on it.";
  if (state === "revoked") return "Its pairing has ended, and this phone cannot tell what is enforced on it.";
  return "It can no longer ask you, so whatever its rules restrict stays blocked until it is paired again or unpaired.";
}

async function remove(agent: Agent) {
  const text = `${afterRemoval(agent)} Its history is kept, and so are its rules.`;
  if (!(await confirm({ title: `Remove ${agent.name}?`, text, action: "Remove", danger: true }))) return;
  try {
    await deleteChannel(agent);
  } catch (error) {
    const anyway =
      agent.state !== "paired" ||
      (await confirm({
        title: "The relay was not told",
        text: `${errorText(error)} If you remove the agent anyway, its requests go unanswered.`,
        action: "Remove anyway",
        danger: true,
      }));
    if (!anyway) return;
  }
  await write((tx) => forget(tx, agent.id));
  goBack("/agents");
}
