// An agent's screen on a device that is its guest.
import { useEffect } from "preact/hooks";
import { forget } from "../agents/lifecycle.ts";
import { codeExpiresAt, failPairing } from "../agents/pairing.ts";
import { reach } from "../notifications/subscription.ts";
import { type Fields, text } from "../protocol/json.ts";
import { readBack } from "../rules/readback.ts";
import { isMatched, parseStructure } from "../rules/rule.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  attempt,
  Banner,
  Button,
  Command,
  confirm,
  formatClock,
  formatList,
} from "../ui/index.ts";
import { Group, Loaded, navigate, Row, Spinner, useLive, useNow } from "../ui/index.ts";
import { guestState, pause, type View } from "./guest.ts";
import { DeviceCode } from "./parts.tsx";
import { revokeLater } from "./revoke.ts";

export function GuestSection({ agent }: { agent: Agent }) {
  const live = useLive((tx) => guestState(tx, agent.id), [agent.id]);
  const ended = agent.state === "revoked" || agent.state === "failed";
  return (
    <>
      {ended ? (
        <Ended agent={agent} />
      ) : (
        <Loaded live={live}>
          {({ view, pausing }) =>
            view ? <Admitted {...{ agent, view, pausing }} /> : <Joining agent={agent} />
          }
        </Loaded>
      )}
      <Button kind="danger" onClick={() => leave(agent, ended)}>
        {ended ? "Remove agent" : "Leave this agent"}
      </Button>
    </>
  );
}

async function leave(agent: Agent, ended: boolean) {
  const words = "This device stops getting its requests. To come back it needs a new invitation.";
  if (
    !ended &&
    !(await confirm({ title: `Leave ${agent.name}?`, text: words, action: "Leave", danger: true }))
  )
    return;
  await write(async (tx) => {
    await revokeLater(tx, agent);
    await forget(tx, agent.id);
  });
  navigate("/agents", { replace: true });
}

function Ended({ agent: { state, failure } }: { agent: Agent }) {
  const unfinished =
    failure === "wrong-code" ? "The code was mistyped." : "The code ran out, or the owner did not admit it.";
  return (
    <Banner
      tone="bad"
      title={state === "failed" ? "This device did not join" : "This device no longer answers"}
    >
      {state === "failed" ? unfinished : "The owner removed it, or the agent’s pairing ended."} Ask the owner
      for a new invitation.
    </Banner>
  );
}

function Joining({ agent }: { agent: Agent }) {
  const left = codeExpiresAt(agent) - useNow();
  const over = left <= 0 && agent.offer !== undefined;
  useEffect(() => void (over && attempt(() => failPairing(agent, "expired"))), [over]);
  return (
    <>
      <Group
        padded
        title="The owner compares this code"
        footer="Their app must show the same before they admit this device."
      >
        <DeviceCode code={agent.guest!.code} />
      </Group>
      {agent.offer ? (
        <Group
          padded
          title="Run this on the agent’s computer"
          footer={`It works for another ${formatClock(left)}. Keep this screen open.`}
        >
          <Command kind="primary" text={`agentcli pair ${agent.offer.code} --add`} />
        </Group>
      ) : (
        <>
          <Spinner label="Waiting to be admitted" />
          <p class="footnote">
            The agent says so at its next request or heartbeat after the owner has admitted this device.
          </p>
        </>
      )}
    </>
  );
}

function Admitted({ agent, view, pausing }: { agent: Agent; view: View; pausing: boolean }) {
  const silent = useLive(reach).value?.state === "off";
  const notify = (
    <Button small to="/settings/notifications">
      Turn on notifications
    </Button>
  );
  return (
    <>
      <GuestBanner {...{ agent, view, pausing }} />
      {silent && <Banner icon="bell" title="You see requests only while the app is open" action={notify} />}
      <Group footer={`Only ${view.people[0]}’s first device can resume the agent or change its rules.`}>
        <Row title="You answer as" value={view.person} />
        <Row title="Who can answer" detail={formatList(view.people)} />
        <Row title="This device’s code" detail={agent.guest!.code} />
      </Group>
      {!view.paused && !pausing && (
        <Button icon="pause" onClick={() => write((tx) => pause(tx, agent))}>
          Pause agent
        </Button>
      )}
      <Group
        title="Rules"
        footer={view.omitted > 0 ? `And ${view.omitted} more.` : "As the agent reports them."}
      >
        {view.rules.length === 0 && <Row title="No rules" />}
        {view.rules.map((rule) => (
          <Row
            title={<AgentText text={text(rule.title)} />}
            detail={<AgentText text={whatItHolds(rule)} />}
          />
        ))}
      </Group>
    </>
  );
}

function whatItHolds(rule: Fields): string {
  try {
    const structure = parseStructure(rule);
    return isMatched(structure) ? readBack(structure) : "Advisory";
  } catch {
    return text(rule.description);
  }
}

/** What keeps a guest's agent from asking it. */
export function GuestBanner({ agent, view, pausing }: { agent: Agent; view: View; pausing: boolean }) {
  const [owner] = view.people;
  if (view.paused) {
    return (
      <Banner tone="warn" icon="pause" title={`${agent.name} is paused`}>
        Only {owner}’s first device can resume it.
      </Banner>
    );
  }
  if (pausing) {
    return (
      <Banner tone="warn" icon="pause" title="Pause not confirmed yet">
        {agent.name} has not said that it has stopped. It looks before its next restricted call.
      </Banner>
    );
  }
  if (view.until > Date.now()) return null;
  return (
    <Banner tone="warn" title={`${agent.name} may have stopped asking this device`}>
      Its list of devices was due to be renewed, which happens when {owner} opens the app.
    </Banner>
  );
}
