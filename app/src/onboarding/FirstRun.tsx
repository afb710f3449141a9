// From the link to a first approval. The step reached is stored, since the owner leaves the app on the way.
import "./onboarding.css";
import { useState } from "preact/hooks";
import { RelayForm } from "../settings/RelayForm.tsx";
import { Pressable } from "../ui/Button.tsx";
import { Icon, IconButton, Screen, Slot, Spinner } from "../ui/index.ts";
import { setupLink } from "./link.ts";
import { allSteps, goTo } from "./order.ts";
import { Welcome } from "./Welcome.tsx";

const loadRestore = async () => (await import("../backup/Restore.tsx")).Restore;
const loadStep = async () => (await import("./steps.tsx")).Step;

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
      <Slot
        load={loadStep}
        props={{ step, next: () => goTo(steps[reached + 1]!), onReconnect: () => setAside("relay") }}
      >
        <Spinner />
      </Slot>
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
