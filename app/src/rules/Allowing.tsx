// What an approval can allow beside its own call: repeats for a while, or the same place for good.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ApprovalExtraProps } from "../features/feature.ts";
import { AgentText, Button, Segmented, Toggle, useNow } from "../ui/index.ts";
import { queueEdits } from "./edit.ts";
import { addedBy, type Edit, editsFromCard } from "./exceptions.ts";
import { addGrant, DURATIONS, grantEnd, offersOf } from "./grants.ts";
import { tellWaiting } from "./policy.ts";
import { joined } from "./readback.ts";
import { usePolicy } from "./slots.tsx";

/** It is two quiet lines until one is used. */
export function Allowing(props: ApprovalExtraProps) {
  const { agent, request, setPlan } = props;
  const [way, choose] = useState<"grant" | Edit[]>();
  const edits = editsFromCard(request.body, usePolicy(agent.id).value?.directives ?? []);
  function once() {
    choose(undefined);
    setPlan(undefined);
  }
  if (way) {
    return (
      <div class="stack">
        {way === "grant" ? <GrantChooser {...props} cancel={once} /> : <Always {...props} edits={way} />}
        <Button kind="plain" small onClick={once}>
          Just this once
        </Button>
      </div>
    );
  }
  return (
    <>
      {offersOf(request).length > 0 && (
        <Button kind="plain" small icon="clock" onClick={() => choose("grant")}>
          Stop asking for a while…
        </Button>
      )}
      {edits.length > 0 && (
        <Button kind="plain" small icon="check" onClick={() => choose(edits)}>
          Always allow this here…
        </Button>
      )}
    </>
  );
}

function GrantChooser({ agent, request, setPlan, cancel }: ApprovalExtraProps & { cancel(): void }) {
  const [chosen, choose] = useState(0);
  const [wanted, want] = useState(3600);
  const now = useNow(10_000);
  const offers = offersOf(request);
  const durations = DURATIONS.filter(({ seconds }) => grantEnd(request, seconds) > now);
  const duration = durations.find(({ seconds }) => seconds === wanted);
  useLayoutEffect(() => {
    // When the chosen time runs out the plan goes, rather than become a longer one.
    if (!duration) return setPlan(undefined);
    setPlan({
      label: `Approve for ${duration.label}`,
      before: (tx) => addGrant(tx, agent, request, offers[chosen]!, duration.seconds),
      after: (tx) => tellWaiting(tx, agent.id),
    });
  }, [chosen, duration]);
  return (
    <>
      <h3 class="footnote">Also allow, without asking</h3>
      <div class="card-rows">
        {offers.map(({ label }, i) => (
          <Toggle
            tick
            label={<AgentText text={label} />}
            checked={i === chosen}
            onChange={(on) => (on ? choose(i) : cancel())}
          />
        ))}
      </div>
      <Segmented
        label="For how long"
        value={String(wanted)}
        options={durations.map(({ seconds, label }) => ({ value: String(seconds), label }))}
        onChange={(seconds) => want(Number(seconds))}
      />
    </>
  );
}

/** The edits are those that the owner was shown. If a rule has changed since, the approval is refused. */
function Always({ agent, setPlan, edits }: ApprovalExtraProps & { edits: Edit[] }) {
  useLayoutEffect(() => {
    setPlan({
      label: "Approve and always allow",
      before: (tx) => queueEdits(tx, agent, edits),
      after: (tx) => tellWaiting(tx, agent.id),
    });
  }, []);
  return (
    <>
      <h3 class="footnote">Add an exception, which you can take out under Rules</h3>
      {edits.map(([before, after]) => (
        <p>
          “{before.title}” will leave out <AgentText text={joined(addedBy([before, after]), "and")} />.
        </p>
      ))}
    </>
  );
}
