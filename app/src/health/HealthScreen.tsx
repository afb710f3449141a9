import { Loaded, Screen, useLive, WithAgent } from "../ui/index.ts";
import type { Agent } from "../storage/schema.ts";
import { Held } from "./Held.tsx";
import { holdings } from "./holdings.ts";
import { choices } from "./reading.ts";
import { ShareForm } from "./ShareForm.tsx";
import { TransferCard } from "./TransferCard.tsx";
import { listTransfers } from "./transfers.ts";

export function HealthScreen() {
  return (
    <Screen title="Health" back="/settings">
      <WithAgent>{(agent) => <AgentHealth agent={agent} />}</WithAgent>
    </Screen>
  );
}

function AgentHealth({ agent }: { agent: Agent }) {
  const live = useLive(
    (tx) => Promise.all([listTransfers(tx, agent.id), choices.get(tx, agent.id), holdings.get(tx, agent.id)]),
    [agent.id],
  );
  return (
    <Loaded live={live}>
      {([transfers, choice, held]) => (
        <ShareForm agent={agent} last={choice}>
          {transfers.map((transfer) => (
            <TransferCard key={transfer.id} agent={agent} transfer={transfer} />
          ))}
          <Held agent={agent} held={held} shared={choice !== undefined} />
        </ShareForm>
      )}
    </Loaded>
  );
}
