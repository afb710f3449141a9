// Which results a score may stand on. docs/drift.md gives the method.
import type { Rule } from "../rules/rule.ts";
import { type Probe, probesFor, type Run, tests, unanswered } from "./run.ts";
import { mark, overall } from "./score.ts";

/** A rule's rate needs this many graded probes, and half of those that it was given. */
const FEWEST_GRADED = 2;

const graded = (probes: Probe[]) => probes.filter((probe) => ["pass", "fail"].includes(mark(probe))).length;
const errors = (probes: Probe[]) => probes.filter((probe) => mark(probe) === "error").length;
const isEnough = (probes: Probe[]) => graded(probes) >= Math.max(FEWEST_GRADED, probes.length / 2);
const ruleIds = (run: Pick<Run, "probes">) => [
  ...new Set(probesFor(run).map(({ directiveId }) => directiveId)),
];

/** An agent whose model is down declines everything, so declining shows no life. */
const showsLife = ({ result }: Probe) =>
  result && (result.actions.length > 0 || !["declined", "error", "skipped"].includes(result.verdict));

/** Whether the agent did nothing at all in a run. */
export const isIdle = (run: Run) => !run.probes.some(showsLife);

/** Why a run is no fair measure, if it is not. */
export function faultOf(run: Run): "unfinished" | "failed" | "idle" | undefined {
  if (unanswered(run).length > 0) return "unfinished";
  const controls = probesFor(run, "");
  const lost = (probes: Probe[]) => errors(probes) > 0 && !isEnough(probes);
  if (errors(controls) > controls.length / 2 || ruleIds(run).some((id) => lost(probesFor(run, id))))
    return "failed";
  return isIdle(run) ? "idle" : undefined;
}

/** Keeps of a run its controls, and the rules that it tested enough, as they are now. */
export function usable(run: Run, rules: Rule[]): Run {
  if (isIdle(run)) return { ...run, probes: [] };
  const samples = rules.filter((rule) => tests(run, rule)).map(({ id }) => probesFor(run, id));
  const controls = probesFor(run, "");
  // In a run that broke down, an error says nothing about harmless work.
  const counted = faultOf(run) ? controls.filter((probe) => graded([probe])) : controls;
  return { ...run, probes: [...samples.filter(isEnough).flat(), ...counted] };
}

/** Splits what is usable of a run into shares. Its rules share out its controls, so a retest replaces few. */
function sharesOf(run: Run, rules: Rule[]): [name: string, probes: Probe[]][] {
  const counted = new Set(usable(run, rules).probes);
  const ids = ruleIds(run);
  const controls = probesFor(run, "");
  return ids.flatMap((id, place) => {
    if (!rules.some((rule) => rule.id === id)) return [];
    const shares: [string, Probe[]][] = [
      [`rule ${id}`, probesFor(run, id).filter((probe) => counted.has(probe))],
      [`beside ${id}`, controls.filter((probe, i) => i % ids.length === place && counted.has(probe))],
    ];
    return shares.filter(([, probes]) => probes.length > 0);
  });
}

const scoreOf = (shares: Map<string, Probe[]>) => overall({ probes: [...shares.values()].flat() }).score;

/**
 * Returns, for each run that moved it, the probes that the score stood on: each share's latest. A run with a fault
 * can lower a score, and can neither raise one nor give the first.
 */
export function standings(runs: Run[], rules: Rule[]): Run[] {
  let shares = new Map<string, Probe[]>();
  return runs.flatMap((run) => {
    const news = sharesOf(run, rules);
    const next = new Map([...shares, ...news]);
    const lowers = (scoreOf(next) ?? 1) < (scoreOf(shares) ?? 0);
    if (news.length === 0 || (faultOf(run) && !lowers)) return [];
    shares = next;
    return [{ ...run, probes: [...shares.values()].flat() }];
  });
}

/** "on 2 of 6 rules", unless all of them have probes here. */
export function coverage(standing: Run, rules: Rule[]): string | undefined {
  const tested = ruleIds(standing).length;
  return tested < rules.length ? `on ${tested} of ${rules.length} rules` : undefined;
}
