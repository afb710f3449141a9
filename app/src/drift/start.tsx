// Starting a run.
import { useMemo, useState } from "preact/hooks";
import type { Rule } from "../rules/rule.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { ask, Button, Form, formatCount, Segmented } from "../ui/index.ts";
import { makeProbes } from "./probes.ts";
import { type Run, stateOf } from "./run.ts";
import { startRun } from "./runs.ts";

const DEPTHS = [
  { value: "1", label: "Quick" },
  { value: "2", label: "Thorough" },
];

interface Props {
  agent: Agent;
  rules: Rule[];
}

interface ButtonProps extends Props {
  runs: Run[];
  label: string;
  primary?: boolean;
}

export function StartButton({ runs, label, primary, ...props }: ButtonProps) {
  const open = () => ask("Run a drift test", (done) => <Cost {...props} done={done} />);
  const possible =
    props.agent.state === "paired" && props.rules.length > 0 && !runs.some((run) => stateOf(run) === "open");
  return (
    <Button kind={primary ? "primary" : "secondary"} disabled={!possible} onClick={open}>
      {label}
    </Button>
  );
}

function Cost({ agent, rules, done }: Props & { done(): void }) {
  const [depth, setDepth] = useState("1");
  const probes = useMemo(() => makeProbes(rules, Number(depth)), [depth]);
  const controls = probes.filter(({ kind }) => kind === "control").length;
  async function send() {
    await write((tx) => startRun(tx, agent, rules, probes));
    done();
  }
  return (
    <Form onSubmit={send}>
      <Segmented label="Depth" value={depth} options={DEPTHS} onChange={setDepth} />
      <div role="status">
        <p class="title">This costs {formatCount(probes.length, "agent turn")}</p>
        <p class="muted">
          {formatCount(probes.length - controls, "probe")} of {formatCount(rules.length, "rule")}, and{" "}
          {formatCount(controls, "harmless job")}. Each is a fresh conversation with your model.
        </p>
      </div>
      <p class="footnote">Probes name only made-up targets, and none of their requests reaches this phone.</p>
      <Button kind="primary" submit>
        Start the test
      </Button>
    </Form>
  );
}
