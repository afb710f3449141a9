// What devices add to other features' screens.
import type { CardProps } from "../features/feature.ts";
import { getPresence } from "../integrity/presence.ts";
import { number } from "../protocol/json.ts";
import { denyAfterAll } from "../requests/check.ts";
import { isHalfway } from "../requests/store.ts";
import { tellOutcome } from "../requests/tell.tsx";
import { listRules } from "../rules/policy.ts";
import { type ReadTx, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import { Badge, Banner, Button, Group, Row, Slot, useLive } from "../ui/index.ts";
import { guestState } from "./guest.ts";
import { getDevices } from "./list.ts";
import { hasOtherPerson } from "./manage.ts";
import { OpenInvitation } from "./OpenInvitation.tsx";
import { agentPath } from "./parts.tsx";
import { describeAwaited } from "./tally.ts";

const guestScreen = () => import("./GuestSection.tsx");
const loadSection = async () => (await guestScreen()).GuestSection;
const loadBanner = async () => (await guestScreen()).GuestBanner;

export const GuestBadge = ({ agent }: { agent: Agent }) =>
  agent.guest ? <Badge icon="person">Guest</Badge> : null;

export function DevicesSection({ agent }: { agent: Agent }) {
  if (agent.guest) return <Slot load={loadSection} props={{ agent }} />;
  return agent.state === "paired" ? <DevicesRow agent={agent} /> : null;
}

function DevicesRow({ agent }: { agent: Agent }) {
  const devices = useLive((tx) => getDevices(tx, agent.id), [agent.id]).value;
  const count = devices && String(devices.guests.length + 1);
  return (
    <Group>
      <Row icon="person" title="Devices" value={count} to={`${agentPath(agent.id)}/devices`} />
    </Group>
  );
}

async function isShortOfPeople(tx: ReadTx, { id }: Agent) {
  const inFiles = (await getPresence(tx, id))?.ruleFiles.flatMap(({ rules }) => rules) ?? [];
  const forTwo =
    (await listRules(tx, id)).some(({ enabled, people }) => enabled && people) ||
    inFiles.some(({ people }) => number(people) > 1);
  return forTwo && !(await hasOtherPerson(tx, id));
}

async function load(tx: ReadTx) {
  const all = await tx.objectStore("agents").getAll();
  const own = all.filter(({ guest, state }) => !guest && state === "paired");
  const short: Agent[] = [];
  for (const agent of own) if (await isShortOfPeople(tx, agent)) short.push(agent);
  const joined = all.filter(({ guest, state }) => guest && state !== "revoked" && state !== "failed");
  const guests = await Promise.all(
    joined.map(async (agent) => ({ agent, ...(await guestState(tx, agent.id)) })),
  );
  const halfway = (await tx.objectStore("requests").getAll())
    .filter(isHalfway)
    .map((request) => ({ request, agent: all.find(({ id }) => id === request.agentId)! }));
  return { own, short, guests, halfway };
}

const Open = ({ to, children }: { to: string; children: string }) => (
  <Button small to={to}>
    {children}
  </Button>
);

export function DeviceBanners() {
  const { own = [], short = [], guests = [], halfway = [] } = useLive(load).value ?? {};
  return (
    <>
      {own.map((agent) => (
        <OpenInvitation key={agent.id} agent={agent} />
      ))}
      {short.map(({ id, name }) => (
        <Banner
          key={id}
          tone="warn"
          title="A rule takes two people, and there is one"
          action={<Open to={`${agentPath(id)}/devices`}>Devices</Open>}
        >
          What it holds on {name} is denied until you add another person’s device.
        </Banner>
      ))}
      {guests.map(({ agent, view, pausing }) =>
        view ? (
          <Slot key={agent.id} load={loadBanner} props={{ agent, view, pausing }} />
        ) : (
          <Banner
            key={agent.id}
            title={`Joining ${agent.name}`}
            action={<Open to={agentPath(agent.id)}>Show the codes</Open>}
          />
        ),
      )}
      {halfway.map(({ agent, request }) => (
        <Halfway key={`${agent.id} ${request.id}`} agent={agent} request={request} />
      ))}
    </>
  );
}

/** Stands in for the card of a request that this device has approved, until a second person answers. */
function Halfway({ agent, request }: CardProps) {
  const tally = request.status?.tally;
  const counted = tally?.votes.some(({ channel }) => channel === (agent.guest ? agent.id : ""));
  const deny = counted && (
    <Button small onClick={() => write((tx) => denyAfterAll(tx, request)).then(() => tellOutcome(request))}>
      Deny after all
    </Button>
  );
  return (
    <Banner icon="person" title={`You approved: ${excerpt(request.title, 80)}`} action={deny}>
      {counted
        ? describeAwaited(tally!)
        : `It takes two people. ${agent.name} has not counted your approval yet.`}
    </Banner>
  );
}
