import { getPresence } from "../integrity/presence.ts";
import { isAnswered } from "../requests/outcome.ts";
import { RequestCard } from "../requests/RequestCard.tsx";
import { listAgents } from "../storage/agents.ts";
import type { ReadTx } from "../storage/db.ts";
import {
  Banner,
  Button,
  Command,
  Empty,
  Footer,
  Group,
  Loaded,
  Screen,
  Spinner,
  useLive,
} from "../ui/index.ts";

const SAMPLE = 'agentcli check --rule "Trying it out" --action "Say hello to my phone"';

async function load(tx: ReadTx) {
  const [agents, requests] = await Promise.all([listAgents(tx), tx.objectStore("requests").getAll()]);
  const request = requests.find(({ state }) => state === "waiting");
  const answered = requests.some(isAnswered);
  const presence = agents[0] && (await getPresence(tx, agents[0].id));
  const hooked = Boolean(presence?.hooks.length);
  return { request, agent: agents.find(({ id }) => id === request?.agentId), answered, hooked };
}

/** The last step: one real request, from the agent's computer to this screen and back. */
export function Sample({ next }: { next(): Promise<void> }) {
  const live = useLive(load);
  const ending = live.value?.hooked ? "You’re set" : "One more step";
  return (
    <Screen title={live.value?.answered ? ending : "Try it"}>
      <Loaded live={live}>
        {({ request, agent, answered, hooked }) => {
          if (answered) return <Finish hooked={hooked} next={next} />;
          return (
            <>
              {request && agent ? (
                <RequestCard key={request.id} agent={agent} request={request} wanted={false} />
              ) : (
                <>
                  <p class="muted">Run this on the agent’s computer. Its request will appear here.</p>
                  <Group padded>
                    <Command kind="primary" text={SAMPLE} />
                  </Group>
                  <Spinner label="Waiting for the request" />
                </>
              )}
              <Footer>
                <Button kind="plain" onClick={next}>
                  Skip
                </Button>
              </Footer>
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}

function Finish({ hooked, next }: { hooked: boolean; next(): Promise<void> }) {
  return (
    <>
      {hooked ? (
        <Empty icon="check" tone="good" title="That’s all there is to it">
          Every request works like that one, and only this phone can answer it.
        </Empty>
      ) : (
        <>
          <Banner tone="warn" title="The agent has reported no hook">
            Until it has one, it asks only when it chooses to. Run this on its computer.
          </Banner>
          <Group padded footer="The app will then ask you to review the files that this adds.">
            <Command text="agentcli init" />
          </Group>
        </>
      )}
      <Footer>
        <Button kind="primary" onClick={next}>
          Done
        </Button>
      </Footer>
    </>
  );
}
