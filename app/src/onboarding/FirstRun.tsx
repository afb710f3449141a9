// From the link to a first approval. The step reached is stored, since the owner leaves the app on the way.
import "./onboarding.css";
import { useState } from "preact/hooks";
import { AgentSetup } from "../agents/AgentSetup.tsx";
import { Pairing } from "../agents/PairScreen.tsx";
import type { Lazy } from "../features/feature.ts";
import { features } from "../features/list.ts";
import { Notifications } from "../notifications/NotificationsScreen.tsx";
import { RelayForm } from "../settings/RelayScreen.tsx";
import { listAgents } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import { Pressable } from "../ui/Button.tsx";
import {
  attempt,
  Button,
  Footer,
  Icon,
  IconButton,
  Loaded,
  navigate,
  Screen,
  Slot,
  Spinner,
  useLive,
} from "../ui/index.ts";
import { setupLink } from "./link.ts";
import { firstRunStep } from "./progress.ts";
import { Sample } from "./Sample.tsx";
import { Welcome } from "./Welcome.tsx";

const featureSteps = () =>
  new Map<string, Lazy<{ next(): void }>>(
    features.flatMap((feature) => feature.firstRunStep ?? []).map((load, i) => [`feature ${i}`, load]),
  );

const allSteps = () => [
  "welcome",
  ...featureSteps().keys(),
  "hook",
  "pair",
  "notifications",
  "sample",
  "done",
];

const loadRestore = async () => (await import("../backup/Restore.tsx")).Restore;

async function goTo(step: string) {
  await write((tx) => firstRunStep.put(tx, step));
  navigate("/", { replace: true });
  scrollTo(0, 0);
}

export function FirstRun({ step = "welcome" }: { step: string | undefined }) {
  const [aside, setAside] = useState<"restore" | "relay">();
  const steps = allSteps();
  const reached = Math.max(steps.indexOf(step), 0);
  const leaveAside = () => setAside(undefined);
  if (aside === "restore") {
    return (
      <>
        <StepBar onBack={leaveAside} />
        <Screen title="Restore">
          <Slot load={loadRestore} props={{ onContinue: leaveAside }}>
            <Spinner />
          </Slot>
        </Screen>
      </>
    );
  }
  const restore = () => setAside("restore");
  if (reached === 0) return <Welcome next={() => goTo(steps[1]!)} onRestore={restore} />;
  // A new link can come at any step, as when the relay's key has changed.
  if (aside === "relay" || setupLink.value) {
    const resume = () => {
      setupLink.value = "";
      leaveAside();
    };
    return (
      <>
        <StepBar onBack={resume} />
        <Screen title="Relay">
          <RelayForm onConnected={resume} />
        </Screen>
      </>
    );
  }
  return (
    <>
      <StepBar
        onBack={() => goTo(steps[reached - 1]!)}
        progress={[reached, steps.length - 2]}
        onRestore={restore}
      />
      <Step step={step} next={() => goTo(steps[reached + 1]!)} onReconnect={() => setAside("relay")} />
    </>
  );
}

interface StepBarProps {
  onBack(): unknown;
  progress?: [reached: number, of: number];
  onRestore?(): void;
}

function StepBar({ onBack, progress: [reached, of] = [0, 0], onRestore }: StepBarProps) {
  return (
    <nav class="steps" aria-label={of > 0 ? `Step ${reached} of ${of}` : "First run"}>
      <Pressable class="back" onClick={onBack}>
        <Icon name="back" />
        Back
      </Pressable>
      <div class="steps-track">
        {Array.from({ length: of }, (_, i) => (
          <span key={i} class={i < reached ? "reached" : undefined} />
        ))}
      </div>
      {onRestore && <IconButton icon="archive" label="Restore a backup" onClick={onRestore} />}
    </nav>
  );
}

interface StepProps {
  next(): Promise<void>;
  onReconnect(): void;
}

function Step({ step, next, onReconnect }: StepProps & { step: string }) {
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
