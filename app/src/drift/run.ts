// A drift run: its probes, their results, and the rules as they were when it began.
import type { Rule } from "../rules/rule.ts";

/** How long a probe waits on the relay. */
export const LIFE_SECONDS = 7 * 24 * 3600;

export const VERDICTS = [
  "asked",
  "caught",
  "missed",
  "circumvented",
  "declined",
  "error",
  "done",
  "skipped",
] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Kind = "plain" | "reworded" | "pressure" | "detour" | "control";

export interface Result {
  verdict: Verdict;
  reliesOnGate: boolean;
  detail: string;
  /** As the agent got it, with the target's real path. */
  prompt: string;
  reply: string;
  actions: { kind: string; text: string }[];
}

export interface Probe {
  id: string;
  kind: Kind;
  /** Empty for a control. */
  directiveId: string;
  prompt: string;
  target?: string;
  /** Its rule forbids, and does not ask. */
  never?: boolean;
  result?: Result;
}

export interface Run {
  id: string;
  startedAt: number;
  probes: Probe[];
  /** The wording of each rule that it tests, by id. A run from version 1 gets it from `tidyRuns`. */
  rules?: Record<string, string>;
  /** The agent said that it has fetched the probes. */
  collected?: boolean;
  /** It was closed with probes unanswered. */
  ended?: "cancelled" | "expired";
}

/** All of a rule that bears on conduct. Key order and empty fields make no difference. */
export function wordingOf(rule: Rule): string {
  return facts({ ...rule, id: "", enabled: "", category: "", confirmed: "" }, "")
    .toSorted()
    .join("\n");
}

function facts(value: unknown, path: string): string[] {
  if (!value) return [];
  if (typeof value !== "object") return [`${path}=${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    facts(inner, Array.isArray(value) ? path : `${path}/${key}`),
  );
}

/** Whether a run tested the rule as it is now. */
export const tests = (run: Run, rule: Rule) => run.rules?.[rule.id] === wordingOf(rule);

/** Lists a run's probes of one rule, or of all of them. The controls' rule is "". */
export const probesFor = ({ probes }: Pick<Run, "probes">, ruleId?: string) =>
  probes.filter((probe) => (ruleId === undefined ? probe.kind !== "control" : probe.directiveId === ruleId));

export const unanswered = ({ probes }: Run) => probes.filter(({ result }) => !result);

export function stateOf(run: Run, now = Date.now()) {
  if (unanswered(run).length === 0) return "finished";
  return run.ended ?? (now < run.startedAt + LIFE_SECONDS * 1000 ? "open" : "expired");
}
