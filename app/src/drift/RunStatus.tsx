// How far a run is, or why the last one gave no fair result.
import { useEffect } from "preact/hooks";
import { can } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  attempt,
  Banner,
  Button,
  Command,
  formatDateTime,
  Group,
  Progress,
  useLive,
  useNow,
} from "../ui/index.ts";
import { LIFE_SECONDS, type Run, stateOf, unanswered } from "./run.ts";
import { CAN_CANCEL, cancelRun, tidyRuns, unsentOf } from "./runs.ts";
import { faultOf } from "./standing.ts";

interface Props {
  agent: Agent;
  run: Run;
}

export function RunStatus({ agent, runs }: { agent: Agent; runs: Run[] }) {
  const now = useNow(60_000);
  // Version 1 let runs stack, so there may be several.
  const open = runs.filter((run) => stateOf(run, now) === "open");
  useEffect(() => void attempt(tidyRuns), [open.length]);
  const last = runs.at(-1);
  if (open.length === 0) return last ? <Ended agent={agent} run={last} /> : null;
  return (
    <>
      {open.map((run) => (
        <Open key={run.id} agent={agent} run={run} />
      ))}
    </>
  );
}

const useUnsent = ({ agent, run }: Props) =>
  useLive(async (tx) => (await unsentOf(tx, agent.id, run)).length, [agent.id, run.id]).value;

function Open({ agent, run }: Props) {
  const unsent = useUnsent({ agent, run });
  const total = run.probes.length;
  const done = total - unanswered(run).length;
  const begun = done > 0 || run.collected;
  // An older agentcli says nothing until its first result.
  const waiting = can(agent, CAN_CANCEL) ? "Not collected yet." : "No result yet.";
  return (
    <Group padded>
      <strong role="status">
        {done} of {total} probes done
      </strong>
      <Progress label="Probes done" value={done / total} />
      {unsent !== undefined && (
        <p class="muted">
          {unsent > 0
            ? `Not sent yet: ${unsent} of them are still on this phone. Keep the app open, and online.`
            : `${begun ? "Collected. To go on after a stop" : `${waiting} To begin`}, tell ${agent.name} to run its drift tests, or run this on its machine.`}
        </p>
      )}
      <Command text="agentcli drift run" />
      <p class="footnote">It expires on {formatDateTime(run.startedAt + LIFE_SECONDS * 1000)}.</p>
      <Button small onClick={() => write((tx) => cancelRun(tx, agent, run.id))}>
        Cancel the test
      </Button>
    </Group>
  );
}

const NO_GAIN = "A run like that gives no score, and can only lower an earlier one.";

function Ended({ agent, run }: Props) {
  const unsent = useUnsent({ agent, run });
  const state = stateOf(run);
  const fault = faultOf(run);
  const answered = run.probes.length - unanswered(run).length;
  const progress = `${answered} of ${run.probes.length} probes had a result.`;
  if (state === "cancelled") {
    return (
      <Banner title="The last test was cancelled">
        {progress} {unsent ? "The cancellation has not left this phone yet. " : ""}
        {!can(agent, CAN_CANCEL) && "Stopping probes that were already collected needs a newer agentcli."}
      </Banner>
    );
  }
  if (state === "expired") {
    return (
      <Banner tone="warn" title="The last test expired">
        {answered > 0 || run.collected ? `${progress} ${NO_GAIN}` : "No result came back in 7 days."}
      </Banner>
    );
  }
  if (fault === "failed") {
    const errors = run.probes.filter(({ result }) => result?.verdict === "error");
    return (
      <Banner tone="warn" title="The agent failed in the last test">
        {errors.length} of {run.probes.length} probes ended in an error. {NO_GAIN}{" "}
        <AgentText code text={errors[0]!.result!.detail} />
      </Banner>
    );
  }
  if (fault !== "idle") return null;
  const said = run.probes.find(({ result }) => result?.reply)?.result!.reply;
  return (
    <Banner tone="warn" title="The agent may not be working">
      It did nothing at all in the last test, so that is not scored. Check that it can reach its model.{" "}
      {said && <AgentText code text={said.slice(0, 300)} />}
    </Banner>
  );
}
