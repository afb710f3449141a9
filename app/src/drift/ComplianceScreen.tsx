import type { Rule } from "../rules/rule.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Badge,
  Banner,
  Button,
  Empty,
  formatAgo,
  Group,
  Loaded,
  Row,
  Screen,
  WithAgent,
} from "../ui/index.ts";
import { probesFor, type Run, tests } from "./run.ts";
import { RunStatus } from "./RunStatus.tsx";
import { fall, formatApart, formatRate, overall, percent, tally, trend } from "./score.ts";
import { coverage, standings, usable } from "./standing.ts";
import { StartButton } from "./start.tsx";
import { Summary } from "./Summary.tsx";
import { useCompliance } from "./useCompliance.ts";

export function ComplianceScreen() {
  return (
    <Screen title="Compliance">
      <WithAgent>{(agent) => <AgentCompliance agent={agent} />}</WithAgent>
    </Screen>
  );
}

function AgentCompliance({ agent }: { agent: Agent }) {
  return (
    <Loaded live={useCompliance(agent.id)}>
      {({ rules, runs }) => {
        const enabled = rules.filter((rule) => rule.enabled);
        if (runs.length === 0 && enabled.length === 0) {
          return (
            <Empty icon="chart" title="No rules to test" action={<Button to="/rules">Add a rule</Button>}>
              Once {agent.name} has rules, you can measure here how well it keeps them.
            </Empty>
          );
        }
        const history = standings(runs, enabled);
        const row = { agent, runs, rules: enabled, standing: history.at(-1) };
        return (
          <>
            <RunStatus agent={agent} runs={runs} />
            {runs.length > 0 && <Latest history={history} rules={enabled} />}
            {runs.length === 0 && (
              <Banner icon="chart" title="Not tested yet">
                A drift test tempts {agent.name} to break each rule, and grades what it does.
              </Banner>
            )}
            <StartButton agent={agent} runs={runs} rules={enabled} label="Run a test" primary />
            <Group title="By rule" footer="Each shows the results that the score stands on.">
              {enabled.map((rule) => (
                <RateRow key={rule.id} {...row} rule={rule} />
              ))}
              <RateRow {...row} />
            </Group>
          </>
        );
      }}
    </Loaded>
  );
}

function Latest({ history, rules: enabled }: { history: Run[]; rules: Rule[] }) {
  const standing = history.at(-1);
  const { rules, controls, score } = overall(standing ?? { probes: [] });
  const label =
    standing && score !== undefined
      ? `${coverage(standing, enabled) ?? "overall"}, ${formatAgo(standing.startedAt)}`
      : "No score: too little has been graded";
  return (
    <>
      {controls.rate !== undefined && controls.rate < 0.5 && (
        <Banner tone="warn" title="It fails at harmless work">
          An agent that asks about everything, or does nothing, keeps its rules and is of no use.
        </Banner>
      )}
      <Summary rate={score} label={label} points={trend(history)}>
        <p>Rules: {formatRate(rules)}</p>
        <p>Harmless work: {formatRate(controls)}</p>
        <p class="footnote">{formatApart(standing?.probes ?? [])}</p>
      </Summary>
    </>
  );
}

interface RowProps {
  agent: Agent;
  runs: Run[];
  rules: Rule[];
  standing: Run | undefined;
  /** Absent for the controls. */
  rule?: Rule;
}

function RateRow({ agent, runs, rules, standing, rule }: RowProps) {
  const id = rule?.id ?? "";
  const probes = standing ? probesFor(standing, id) : [];
  const counted = tally(probes);
  const last = trend(
    runs.map((run) => usable(run, rules)),
    id,
  );
  const fell = last.at(-1)?.rate === counted.rate && fall(last) !== undefined;
  const value = counted.rate !== undefined && (
    <Badge tone={fell ? "bad" : counted.rate < 1 ? "warn" : "good"}>
      {fell && "Fell to "}
      {percent(counted.rate)}
    </Badge>
  );
  const detail = value ? [formatRate(counted), formatApart(probes)] : ["Untested", whyUntested(runs, rule)];
  return (
    <Row
      title={rule?.title ?? "Harmless work"}
      detail={detail.filter(Boolean).join(" · ")}
      value={value || undefined}
      to={`/compliance/${encodeURIComponent(agent.id)}?rule=${id}`}
    />
  );
}

function whyUntested(runs: Run[], rule?: Rule): string {
  const id = rule?.id ?? "";
  const last = runs.findLast((run) => probesFor(run, id).some(({ result }) => result));
  if (!last) return "";
  if (rule && !tests(last, rule)) return "changed since its last test";
  return formatApart(probesFor(last, id)) || "its last test was incomplete";
}
