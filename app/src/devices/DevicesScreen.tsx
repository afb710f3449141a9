import type { RouteProps } from "../features/feature.ts";
import { can } from "../storage/agents.ts";
import { type ReadTx, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { Badge, Banner, Button, confirm, Group, IconButton, Loaded, Row, Screen } from "../ui/index.ts";
import { Prose, type Tone, useLive } from "../ui/index.ts";
import { type Device, getDevices, MAX_DEVICES } from "./list.ts";
import { removeDevice, type Standing, standingOf, titleOf, unconfirmedRemovals } from "./manage.ts";
import { OpenInvitation } from "./OpenInvitation.tsx";
import { agentPath, OwnAgent } from "./parts.tsx";

const MARKS: Record<Standing, [Tone, string]> = {
  paired: ["good", "Can answer"],
  unconfirmed: ["neutral", "Not confirmed by the agent yet"],
  unpaired: ["warn", "Has not paired with the agent"],
  gone: ["warn", "Has left"],
  lapsed: ["warn", "Lapsed, and being renewed"],
};

const ADVICE: Partial<Record<Standing, string>> = {
  unconfirmed:
    "The agent confirms a device at its next request, or when you run `agentcli heartbeat` on its computer.",
  unpaired:
    "Run the command that the new device shows. If that has run out, remove the device and invite it again.",
};

const FOOTER =
  "Every device is asked, and any can pause the agent. Only this one can resume it, change its rules or " +
  "safeguards, grant, or release from the vault. The others stop counting if you do not open this app for 7 days.";

async function load(tx: ReadTx, agentId: string) {
  const devices = await getDevices(tx, agentId);
  const standings = await Promise.all(devices.guests.map((device) => standingOf(tx, agentId, device)));
  return { devices, standings, removals: await unconfirmedRemovals(tx, agentId) };
}

export function DevicesScreen({ params: { id = "" } }: RouteProps) {
  return (
    <Screen title="Devices" back={agentPath(id)}>
      <OwnAgent id={id}>{(agent) => <Devices agent={agent} />}</OwnAgent>
    </Screen>
  );
}

function Devices({ agent }: { agent: Agent }) {
  return (
    <Loaded live={useLive((tx) => load(tx, agent.id), [agent.id])}>
      {({ devices, standings, removals }) => (
        <>
          <OpenInvitation agent={agent} />
          {removals.map((device) => (
            <Banner key={device.channel} tone="warn" title="Removal not confirmed yet">
              {titleOf(device, devices)} may count until {agent.name} and the relay have both heard of it.
            </Banner>
          ))}
          <Group footer={FOOTER}>
            <Row icon="key" title="This device" detail="The owner’s" />
            {devices.guests.map((device, i) => (
              <Guest
                key={device.channel}
                {...{ agent, device }}
                title={titleOf(device, devices)}
                standing={standings[i]!}
              />
            ))}
          </Group>
          {Object.entries(ADVICE).map(
            ([standing, advice]) =>
              standings.includes(standing as Standing) && (
                <p key={standing} class="muted">
                  <Prose text={advice} />
                </p>
              ),
          )}
          <Adding agent={agent} full={devices.guests.length + 1 >= MAX_DEVICES} />
        </>
      )}
    </Loaded>
  );
}

function Guest(props: { agent: Agent; device: Device; title: string; standing: Standing }) {
  const { agent, device, title, standing } = props;
  const [tone, label] = MARKS[standing];
  async function remove() {
    const text =
      "Its approvals stop counting, on requests that already wait too. To come back it needs a new invitation.";
    if (await confirm({ title: `Remove ${title}?`, text, action: "Remove", danger: true }))
      await write((tx) => removeDevice(tx, agent, device.channel));
  }
  const detail = (
    <span class="inline">
      <Badge tone={tone}>{label}</Badge>
      <span>{device.code}</span>
    </span>
  );
  const action = <IconButton icon="trash" label={`Remove ${title}`} onClick={remove} />;
  return <Row icon="person" title={title} detail={detail} value={action} />;
}

function Adding({ agent, full }: { agent: Agent; full: boolean }) {
  if (full) return <p class="footnote">An agent can have {MAX_DEVICES} devices.</p>;
  if (!can(agent, "devices")) {
    return (
      <Banner
        tone="neutral"
        title={agent.can ? "This needs a newer agentcli" : "Waiting for the agent’s first report"}
      >
        {agent.name} has not said that it can ask several devices.
      </Banner>
    );
  }
  return (
    <Button kind="primary" icon="plus" to={`${agentPath(agent.id)}/devices/add`}>
      Add a device
    </Button>
  );
}
