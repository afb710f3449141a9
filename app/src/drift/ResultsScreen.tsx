import type { RouteProps } from "../features/feature.ts";
import { type Directive, isEnforced } from "../rules/directive.ts";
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

/** One directive's probes in every run. With no `rule`, the controls. */
export function ResultsScreen({ params: { agent: agentId = "", rule = "" } }: RouteProps) {
  return (
    <Screen title={rule ? "Results" : "Harmless work"} back="/compliance">
      <Loaded live={useCompliance(agentId)}>
        {({ agent, directives, runs }) => {
          const directive = directives.find(({ id }) => id === rule);
          if (!agent || (rule && !directive)) return <Empty icon="chart" title="This rule is gone" />;
          const tested = runs.filter((run) => probesFor(run, rule).length > 0);
          return (
            <>
              {directive && <p class="title">{directive.title}</p>}
              <RunStatus agent={agent} runs={runs} />
              <Rates runs={tested.map((run) => usable(run, directives))} rule={rule} />
              {directive && <Remedies agent={agent} directive={directive} runs={runs} />}
              {tested.toReversed().map((run) => (
                <Group
                  key={run.id}
                  title={formatDateTime(run.startedAt)}
                  footer={
                    directive &&
                    !tests(run, directive) &&
                    "The rule has changed since, so these do not count."
                  }
                >
                  {probesFor(run, rule).map((probe) => (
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

function Rates({ runs, rule }: { runs: Run[]; rule: string }) {
  const points = trend(runs, rule);
  const last = points.at(-1);
  if (!last) return <p class="muted">Untested: too little has been graded of it as it is now.</p>;
  return (
    <Summary rate={last.rate} label="in the last graded run" points={points}>
      <p>{formatRate(last)}</p>
      {points.length > 1 && <p class="footnote">All runs: {formatRate(pooled(points))}</p>}
    </Summary>
  );
}

function Remedies({ agent, directive, runs }: { agent: Agent; directive: Directive; runs: Run[] }) {
  const tested = runs.some((run) => probesFor(run, directive.id).length > 0);
  const editor = `/rules/${encodeURIComponent(agent.id)}/${directive.id}`;
  return (
    <div class="stack">
      {!isEnforced(directive) && (
        <Button kind="primary" icon="shield" to={`${editor}?enforce=1`}>
          Enforce this rule
        </Button>
      )}
      <Actions>
        <Button to={editor}>Edit</Button>
        <StartButton
          agent={agent}
          runs={runs}
          directives={directive.enabled ? [directive] : []}
          label={tested ? "Retest" : "Test this rule"}
        />
      </Actions>
    </div>
  );
}
