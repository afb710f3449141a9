import "./pair.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { deleteChannel, isWrongKey } from "../protocol/relay.ts";
import { starter } from "../rules/saved.ts";
import { relaySetup } from "../settings/relay.ts";
import { getAgent, isConnected } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  ask,
  attempt,
  Button,
  Command,
  Empty,
  errorText,
  Footer,
  formatClock,
  Group,
  navigate,
  Prose,
  Screen,
  Slot,
  Spinner,
  useLive,
  useNow,
} from "../ui/index.ts";
import { AgentSetup } from "./AgentSetup.tsx";
import { CarryOnOffer } from "./CarryOn.tsx";
import { forget } from "./lifecycle.ts";
import { codeExpiresAt, failPairing, startPairing } from "./pairing.ts";

const loadStarter = async () => (await import("../rules/screens.tsx")).StarterScreen;

export function PairScreen() {
  const picked = useLive(async (tx) => (await starter.get(tx)) !== undefined);
  if (picked.state === "loading") return null;
  // A device that began as a guest has had no first run, and its first agent would get no rules.
  if (picked.value === false) return <Slot load={loadStarter} props={{ next() {} }} />;
  const help = (
    <Button kind="plain" small onClick={() => ask("Set up the agent", () => <AgentSetup />)}>
      The agent has no agentcli yet
    </Button>
  );
  return (
    <Screen title="Pair agent" back="/agents">
      <Pairing
        help={help}
        doneLabel="Done"
        onDone={() => navigate("/", { replace: true })}
        onReconnect={() => navigate("/settings/relay")}
      />
    </Screen>
  );
}

/** Returns the pairing that is under way, so that a reload shows the same code, or else opens a new one. */
async function currentPairing(fresh: boolean): Promise<Agent> {
  const [setup, agents] = await read((tx) =>
    Promise.all([relaySetup.get(tx), tx.objectStore("agents").getAll()]),
  );
  if (!setup) throw new Error("Connect a relay in Settings first.");
  const unfinished = agents.filter((agent) => agent.pairedAt === undefined && !agent.guest);
  const open = unfinished.find(
    (agent) => agent.relay === setup.relay && isConnected(agent) && codeExpiresAt(agent) > Date.now(),
  );
  if (open && !fresh) return open;
  // One that is confirming may be paired on the agent's side, with its first message still on the way.
  for (const agent of unfinished.filter((each) => each.state !== "confirming" || each === open)) {
    await write((tx) => forget(tx, agent.id));
    if (isConnected(agent)) void deleteChannel(agent).catch(() => {});
  }
  return startPairing(setup);
}

interface PairingProps {
  /** The id of an agent to show, in place of starting a pairing. */
  resume?: string;
  /** Shown below the code. */
  help?: ComponentChildren;
  doneLabel: string;
  onDone(): unknown;
  /** Leads to where a setup string is entered. */
  onReconnect(): unknown;
}

/** Shows a code, and follows the pairing to its end. */
export function Pairing({ resume = "", doneLabel, onDone, onReconnect, help }: PairingProps) {
  const [id, setId] = useState(resume);
  const [error, setError] = useState<unknown>();
  const live = useLive((tx) => getAgent(tx, id), [id]);
  const agent = live.value;

  async function begin(fresh: boolean) {
    try {
      setId((await currentPairing(fresh)).id);
      setError(undefined);
    } catch (failure) {
      setError(failure);
    }
  }
  useEffect(() => void (resume || begin(false)), []);
  const paired = agent?.state === "paired";

  const again = (
    <Button kind={agent?.state === "confirming" ? "plain" : "primary"} onClick={() => begin(true)}>
      Get a new code
    </Button>
  );
  const problem = live.state === "failed" ? live.error : error;
  if (isWrongKey(problem)) {
    const connect = (
      <Button kind="primary" onClick={onReconnect}>
        Enter the setup string
      </Button>
    );
    return (
      <Empty icon="key" tone="warn" title="The relay has a new key" action={connect}>
        It no longer takes the one on this phone. Open the relay’s new link, or enter its new setup string.
      </Empty>
    );
  }
  if (problem) {
    return (
      <Empty icon="offline" tone="warn" title="No code yet" action={again}>
        {errorText(problem)}
      </Empty>
    );
  }
  if (!agent) return <Spinner label="Getting a code…" />;
  if (agent.offer) return <Code agent={agent} code={agent.offer.code} help={help} />;
  if (agent.state === "confirming") {
    return (
      <>
        <Spinner label="The code was right. Waiting for the agent to finish…" />
        {again}
      </>
    );
  }
  if (paired) {
    return (
      <>
        <Empty icon="check" tone="good" title={`Paired with ${agent.name}`}>
          Only this phone can answer its requests. The relay can’t read or forge them.
        </Empty>
        <CarryOnOffer agent={agent} />
        <Footer>
          <Button kind="primary" onClick={onDone}>
            {doneLabel}
          </Button>
        </Footer>
      </>
    );
  }
  return agent.failure === "wrong-code" ? (
    <Empty icon="alert" tone="bad" title="That code was wrong" action={again}>
      A code allows one attempt, and this one was mistyped or guessed at. Nothing was paired.
    </Empty>
  ) : (
    <Empty icon="clock" tone="neutral" title="The code ran out" action={again}>
      A code lasts five minutes. Nothing was paired.
    </Empty>
  );
}

const CODE_ADVICE =
  "Keep the code to yourself: whoever uses it first is paired. If the agent was paired before, add `--force`.";

function Code({ agent, code, help }: { agent: Agent; code: string; help: ComponentChildren }) {
  const left = codeExpiresAt(agent) - useNow();
  const over = left <= 0;
  useEffect(() => void (over && attempt(() => failPairing(agent, "expired"))), [over]);
  return (
    <>
      <p class="muted">Run this command on the agent’s computer, then come back here.</p>
      <Group padded footer={<Prose text={CODE_ADVICE} />}>
        <p class="pair-code">{code}</p>
        <Command kind="primary" text={`agentcli pair ${code} --relay ${agent.relay}`} />
      </Group>
      <div class="pair-wait">
        <Spinner label="Waiting for the agent" />
        <p class="footnote">The code works for another {formatClock(left)}</p>
      </div>
      {help}
    </>
  );
}
