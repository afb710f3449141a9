// The steps that follow the connection. They load after the first screen, as pairing's arithmetic is large.
import { AgentSetup } from "../agents/AgentSetup.tsx";
import { Pairing } from "../agents/PairScreen.tsx";
import { Notifications } from "../notifications/NotificationsScreen.tsx";
import { listAgents } from "../storage/agents.ts";
import { attempt, Button, Footer, Loaded, Screen, Slot, Spinner, useLive } from "../ui/index.ts";
import { featureSteps, goTo } from "./order.ts";
import { Sample } from "./Sample.tsx";

interface StepProps {
  next(): Promise<void>;
  onReconnect(): void;
}

export function Step({ step, next, onReconnect }: StepProps & { step: string }) {
  const load = featureSteps().get(step);
  if (load)
    return (
      <Slot key={step} load={load} props={{ next: () => void attempt(next) }}>
        <Spinner />
      </Slot>
    );
  switch (step) {
    case "hook":
      return <HookStep next={next} />;
    case "pair":
      return <PairStep next={next} onReconnect={onReconnect} />;
    case "notifications":
      return (
        <Screen title="Notifications">
          <Notifications
            more={(state) => (
              <Button kind={state === "off" ? "plain" : "primary"} onClick={next}>
                {state === "off" ? "Not now" : "Continue"}
              </Button>
            )}
          />
        </Screen>
      );
    default:
      return <Sample next={next} />;
  }
}

/** Comes before pairing, so that the files that it adds are not reported as changes. */
function HookStep({ next }: { next(): Promise<void> }) {
  return (
    <Screen title="Set up the agent">
      <p class="muted">Run these on the agent’s computer. If you have already, just continue.</p>
      <AgentSetup />
      <Footer>
        <Button kind="primary" onClick={next}>
          Continue
        </Button>
      </Footer>
    </Screen>
  );
}

function PairStep({ next, onReconnect }: StepProps) {
  return (
    <Screen title="Pair agent">
      <Loaded live={useLive(listAgents)}>
        {([paired]) => (
          <>
            <Pairing resume={paired?.id} doneLabel="Continue" onDone={next} onReconnect={onReconnect} />
            {!paired && (
              <Footer>
                <Button kind="plain" onClick={() => goTo("done")}>
                  Pair later
                </Button>
              </Footer>
            )}
          </>
        )}
      </Loaded>
    </Screen>
  );
}
