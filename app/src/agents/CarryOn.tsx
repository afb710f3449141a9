// Offers a new pairing the place of an agent that the phone already knows.
import { listAgents } from "../storage/agents.ts";
import { read, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { ask, Banner, Button, Form, Group, Row, toast, useLive } from "../ui/index.ts";
import { carryOn, declineAll, inheritedSettings, listPredecessors, type Predecessor } from "./carry.ts";
import { Changes } from "./Changes.tsx";
import { changes, getSettings } from "./settings.ts";

const isStillPaired = ({ agent }: Predecessor) => agent?.state === "paired";

/** On the list of requests it leaves out agents that are still paired: one machine may well run two. */
export function CarryOnBanners() {
  const agents = useLive(listAgents).value ?? [];
  return (
    <>
      {agents.map((agent) => (
        <CarryOnOffer key={agent.id} agent={agent} endedOnly />
      ))}
    </>
  );
}

export function CarryOnOffer({ agent, endedOnly }: { agent: Agent; endedOnly?: boolean }) {
  const all =
    useLive(
      (tx) => listPredecessors(tx, agent),
      [JSON.stringify([agent.id, agent.state, agent.notIds, agent.formerIds])],
    ).value ?? [];
  const likely = all.filter((one) => one.likely && !(endedOnly && isStillPaired(one)));
  if (likely.length === 0) return null;
  const actions = (
    <>
      {likely.map((one) => (
        <Button key={one.profile.id} small onClick={() => offer(agent, one)}>
          Carry on as {one.profile.name}
        </Button>
      ))}
      <Button small onClick={() => write((tx) => declineAll(tx, agent))}>
        No, it is new
      </Button>
    </>
  );
  return (
    <Banner icon="agent" title={`Is ${agent.name} an agent that you had before?`} action={actions}>
      Its machine has the same name. Until you say so, it has only the rules of a new agent.
    </Banner>
  );
}

/** For when the machine's name has changed, or the offer was turned down. */
export function CarryOnRow({ agent }: { agent: Agent }) {
  const all = useLive((tx) => listPredecessors(tx, agent), [agent.id, agent.state]).value ?? [];
  async function pick() {
    const picked = await ask<Predecessor>("Carry on as", (done) => (
      <Group>
        {all.map((one) => (
          <Row
            key={one.profile.id}
            title={one.profile.name}
            detail={describe(one)}
            onClick={() => done(one)}
          />
        ))}
      </Group>
    ));
    if (picked) await offer(agent, picked);
  }
  return all.length > 0 ? <Row title="Carry on an earlier agent" onClick={pick} /> : null;
}

function describe(one: Predecessor): string {
  return `On ${one.profile.host} · ${isStillPaired(one) ? "still paired" : "not paired"}`;
}

async function offer(agent: Agent, earlier: Predecessor) {
  const { id, name } = earlier.profile;
  const changed = await read(async (tx) =>
    changes(await getSettings(tx, agent), await inheritedSettings(tx, agent, earlier.profile)),
  );
  const submit = async (done: () => void) => {
    await carryOn(agent.id, id);
    done();
    toast(`Carried on as ${name}`);
  };
  await ask(`Carry on as ${name}?`, (done) => (
    <Form onSubmit={() => submit(done)}>
      <p class="muted">
        The agent that was paired as {agent.name} gets the name, rules and history of {name}.
        {isStillPaired(earlier) && ` The older pairing ends, so do this only if ${name} no longer uses it.`}
      </p>
      <Changes changes={changed} />
      <Button kind="primary" submit>
        Yes, it is the same agent
      </Button>
    </Form>
  ));
}
