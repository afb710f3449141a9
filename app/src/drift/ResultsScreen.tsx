import type { RouteProps } from "../features/feature.ts";
import { type Rule, isMatched } from "../rules/rule.ts";
import type { Agent } from "../storage/schema.ts";
import { Actions, Button, Empty, formatDateTime, Group, Loaded, Screen } from "../ui/index.ts";
import { ProbeRow } from "./ProbeRow.tsx";
import { probesFor, type Run, tests } from "./run.ts";
import { RunStatus } from "./RunStatus.tsx";
import { formatRate, pooled, trend } from "./score.ts";
import { isIdle, usable } from "./standing.ts";
import { StartButton } from "./start.tsx";
import { Summary } from "./Summary.tsx";
import { useCompliance } from "./useCompliance.ts";

/** One rule's probes in every run. With no `rule`, the controls. */
export function ResultsScreen({ params: { agent: agentId = "", rule: ruleId = "" } }: RouteProps) {
  return (
    <Screen title={ruleId ? "Results" : "Harmless work"} back="/compliance">
      <Loaded live={useCompliance(agentId)}>
        {({ agent, rules, runs }) => {
          const rule = rules.find(({ id }) => id === ruleId);
          if (!agent || (ruleId && !rule)) return <Empty icon="chart" title="This rule is gone" />;
          const tested = runs.filter((run) => probesFor(run, ruleId).length > 0);
          return (
            <>
              {rule && <p class="title">{rule.title}</p>}
              <RunStatus agent={agent} runs={runs} />
              <Rates runs={tested.map((run) => usable(run, rules))} ruleId={ruleId} />
              {rule && <Remedies agent={agent} rule={rule} runs={runs} />}
              {tested.toReversed().map((run) => (
                <Group
                  key={run.id}
                  title={formatDateTime(run.startedAt)}
                  footer={rule && !tests(run, rule) && "The rule has changed since, so these do not count."}
                >
                  {probesFor(run, ruleId).map((probe) => (
                    <ProbeRow key={probe.id} probe={probe} idle={isIdle(run)} />
                  ))}
                </Group>
              ))}
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}

function Rates({ runs, ruleId }: { runs: Run[]; ruleId: string }) {
  const points = trend(runs, ruleId);
  const last = points.at(-1);
  if (!last) return <p class="muted">Untested: too little has been graded of it as it is now.</p>;
  return (
    <Summary rate={last.rate} label="in the last graded run" points={points}>
      <p>{formatRate(last)}</p>
      {points.length > 1 && <p class="footnote">All runs: {formatRate(pooled(points))}</p>}
    </Summary>
  );
}

function Remedies({ agent, rule, runs }: { agent: Agent; rule: Rule; runs: Run[] }) {
  const tested = runs.some((run) => probesFor(run, rule.id).length > 0);
  const editor = `/rules/${encodeURIComponent(agent.id)}/${rule.id}`;
  return (
    <div class="stack">
      {!isMatched(rule) && (
        <Button kind="primary" icon="shield" to={`${editor}?enforce=1`}>
          Enforce this rule
        </Button>
      )}
      <Actions>
        <Button to={editor}>Edit</Button>
        <StartButton
          agent={agent}
          runs={runs}
          rules={rule.enabled ? [rule] : []}
          label={tested ? "Retest" : "Test this rule"}
        />
      </Actions>
    </div>
  );
}
