import { useEffect, useMemo, useState } from "preact/hooks";
import { encode } from "uqr";
import { MAX_NAME } from "../agents/name.ts";
import type { RouteProps } from "../features/feature.ts";
import { read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Button,
  copyText,
  Empty,
  errorText,
  Field,
  Form,
  formatClock,
  goBack,
  Group,
  Screen,
} from "../ui/index.ts";
import { Select, Spinner, useLive, useNow } from "../ui/index.ts";
import { closeInvitation, getInvitation, type Invitation, invite, serveInvitation } from "./invite.ts";
import { type DeviceList, getDevices, otherPeople } from "./list.ts";
import { admit } from "./manage.ts";
import { agentPath, DeviceCode, OwnAgent } from "./parts.tsx";

const devicesPath = (id: string) => `${agentPath(id)}/devices`;

export function InviteScreen({ params: { id = "" } }: RouteProps) {
  return (
    <Screen title="Add a device" back={devicesPath(id)}>
      <OwnAgent id={id}>{(agent) => <Inviting agent={agent} />}</OwnAgent>
    </Screen>
  );
}

function Inviting({ agent }: { agent: Agent }) {
  const [error, setError] = useState<unknown>();
  const live = useLive(
    (tx) => Promise.all([getInvitation(tx, agent.id), getDevices(tx, agent.id)]),
    [agent.id],
  );
  const [invitation, devices] = live.value ?? [];
  const begin = () => invite(agent).then(() => setError(undefined), setError);
  useEffect(() => {
    // A reload shows the same invitation.
    read((tx) => getInvitation(tx, agent.id))
      .then((open) => (open && (open.candidate || open.endsAt > Date.now()) ? undefined : begin()))
      .catch(setError);
  }, []);
  useEffect(() => {
    const leaving = new AbortController();
    if (invitation) serveInvitation(agent, invitation, leaving.signal).catch(setError);
    return () => leaving.abort();
  }, [invitation?.line.id]);

  if (invitation?.candidate && devices)
    return <Admit agent={agent} code={invitation.candidate.code} devices={devices} />;
  if (error) {
    return (
      <Empty icon="alert" tone="warn" title="No invitation" action={<Again kind="primary" onClick={begin} />}>
        {errorText(error)}
      </Empty>
    );
  }
  return invitation ? (
    <Offer invitation={invitation} begin={begin} />
  ) : (
    <Spinner label="Getting an invitation…" />
  );
}

const Again = (props: { kind: "primary" | "plain"; onClick(): unknown }) => (
  <Button {...props}>Get a new invitation</Button>
);

function Offer({ invitation: { link, endsAt }, begin }: { invitation: Invitation; begin(): unknown }) {
  const left = endsAt - useNow();
  if (left <= 0) {
    return (
      <Empty
        icon="clock"
        tone="neutral"
        title="The invitation ran out"
        action={<Again kind="primary" onClick={begin} />}
      >
        One lasts five minutes. No device was added.
      </Empty>
    );
  }
  return (
    <>
      <p class="muted">Scan this on the other device, or send it the link. Then come back to this screen.</p>
      <Group
        padded
        footer={`It works once, for another ${formatClock(left)}, and does not hold the relay key.`}
      >
        <QRCode text={link} />
        <p class="footnote join-link">{link}</p>
        <Button icon="copy" onClick={() => copyText(link)}>
          Copy link
        </Button>
      </Group>
      <Spinner label="Waiting for the other device" />
      <Again kind="plain" onClick={begin} />
    </>
  );
}

function QRCode({ text }: { text: string }) {
  const { size, data } = useMemo(() => encode(text, { border: 4 }), [text]);
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" role="img" aria-label="The invitation’s QR code" viewBox={`0 0 ${size} ${size}`}>
      <path shape-rendering="crispEdges" d={squares.join("")} />
    </svg>
  );
}

/** No name can be either of these, since a name is trimmed. */
const [UNCHOSEN, SOMEONE_ELSE] = [" ", "  "];

function Admit({ agent, code, devices }: { agent: Agent; code: string; devices: DeviceList }) {
  const [whose, setWhose] = useState(UNCHOSEN);
  const [typed, setTyped] = useState("");
  const [name, setName] = useState("");
  const [owner, setOwner] = useState(devices.owner);
  const options = [
    { value: UNCHOSEN, label: "Choose…" },
    { value: "", label: "Mine" },
    ...otherPeople(devices).map((person) => ({ value: person, label: `${person}’s` })),
    { value: SOMEONE_ELSE, label: "Someone else’s" },
  ];
  async function save() {
    const person = whose === SOMEONE_ELSE ? typed || UNCHOSEN : whose;
    await write((tx) => admit(tx, agent, { code, person, name, owner }));
    goBack(devicesPath(agent.id));
  }
  async function refuse() {
    await write((tx) => closeInvitation(tx, agent.id));
    goBack(devicesPath(agent.id));
  }
  return (
    <Form onSubmit={save}>
      <Group
        padded
        title="Does the other device show this code?"
        footer="If any of it differs, someone else took the invitation."
      >
        <DeviceCode code={code} />
      </Group>
      <Group footer="Two devices of one person count as one, where a rule takes two people.">
        <Select label="Whose is it?" value={whose} options={options} onChange={setWhose} />
        {whose === SOMEONE_ELSE && (
          <>
            <Field label="Their name" value={typed} onInput={setTyped} maxLength={MAX_NAME} />
            <Field label="Your name" value={owner} onInput={setOwner} maxLength={MAX_NAME} />
          </>
        )}
        <Field label="Device name" placeholder="Laptop" value={name} onInput={setName} maxLength={MAX_NAME} />
      </Group>
      <p class="muted">
        The other device also shows a command, for five minutes. Run it on the agent’s computer, if you have
        not yet.
      </p>
      <Button kind="primary" submit>
        The codes match: admit it
      </Button>
      <Button kind="plain" onClick={refuse}>
        Do not admit it
      </Button>
    </Form>
  );
}
