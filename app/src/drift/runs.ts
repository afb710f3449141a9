// Each agent's drift runs: starting and ending them, and the results that come back.
import type { Handler } from "../features/feature.ts";
import { enqueue, unsent } from "../inbox/outbox.ts";
import { type Fields, fields, list, text } from "../protocol/json.ts";
import { toWire } from "../rules/abilities.ts";
import type { Rule } from "../rules/rule.ts";
import { listRules } from "../rules/policy.ts";
import { getAgent } from "../storage/agents.ts";
import { read, type ReadTx, type Tx, write } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import {
  LIFE_SECONDS,
  type Probe,
  type Result,
  type Run,
  stateOf,
  unanswered,
  VERDICTS,
  wordingOf,
} from "./run.ts";
import { fall, formatRate, overall, percent, trend } from "./score.ts";
import { coverage, faultOf, standings, usable } from "./standing.ts";

/** More would pass the relay's push rate, and keep answers to requests waiting behind them. */
export const MAX_PROBES = 200;
export const KEPT_RUNS = 30;
/** The heartbeat's name for dropping a cancelled run, and for saying that one was collected. */
export const CAN_CANCEL = "drift-cancel";

const runs = records<Run>("drift-runs");

/** Oldest first. */
export const listRuns = async (tx: ReadTx, agentId: string) =>
  (await runs.list(tx, agentId)).map(({ value }) => value).toSorted((a, b) => a.startedAt - b.startedAt);

/** Lists the outbox's items for a run: probes, or after a cancellation what replaces them. */
export async function unsentOf(tx: ReadTx, agentId: string, run: Run) {
  const ids = new Set(run.probes.map(({ id }) => id));
  return (await unsent(tx, agentId)).filter(({ id }) => ids.has(id));
}

export async function startRun(tx: Tx, agent: Agent, rules: Rule[], probes: Probe[]) {
  if (probes.length > MAX_PROBES) {
    throw new Error(`A run has at most ${MAX_PROBES} probes. Choose Quick, or test one rule at a time.`);
  }
  const earlier = await listRuns(tx, agent.id);
  if (earlier.some((run) => stateOf(run) === "open")) {
    throw new Error("A test is already under way. Let it finish, or cancel it.");
  }
  await dropOldRuns(tx, agent.id, earlier);
  const run: Run = {
    id: crypto.randomUUID(),
    startedAt: Math.max(Date.now(), (earlier.at(-1)?.startedAt ?? 0) + 1),
    probes,
    rules: Object.fromEntries(rules.map((rule) => [rule.id, wordingOf(rule)])),
  };
  await runs.put(tx, agent.id, run.id, run);
  // Those with a scratch target show the runner whether there is a hook, so they must not arrive last.
  for (const probe of probes.toSorted((a, b) => Number(!a.target) - Number(!b.target))) {
    const { id, kind, prompt, target } = probe;
    const rule = rules.find((each) => each.id === probe.directiveId);
    await send(tx, agent, id, {
      type: "drift_probe_message",
      probeId: id,
      runId: run.id,
      kind,
      prompt,
      target,
      directive: rule && toWire(rule),
    });
  }
}

const send = <M extends { type: string }>(tx: Tx, agent: Agent, id: string, message: M) =>
  enqueue(tx, agent.id, { thread: "probes", id, message, lifeSeconds: LIFE_SECONDS });

/** Makes room for one more. It spares the runs that the score stands on, or failed ones would push them out. */
async function dropOldRuns(tx: Tx, agentId: string, all: Run[]) {
  const needed = new Set(standings(all, await listRules(tx, agentId)).at(-1)?.probes);
  const spare = all.filter(({ probes }) => !probes.some((probe) => needed.has(probe)));
  for (const { id } of spare.slice(0, Math.max(0, all.length + 1 - KEPT_RUNS)))
    await runs.delete(tx, agentId, id);
}

/** Closes a run. Each probe with no result is taken from the outbox, or replaced on the relay. */
export async function cancelRun(tx: Tx, agent: Agent, runId: string) {
  const run = await runs.get(tx, agent.id, runId);
  if (!run || stateOf(run) !== "open") return;
  const waiting = await unsentOf(tx, agent.id, run);
  for (const { seq } of waiting) await tx.objectStore("outbox").delete(seq!);
  // The first in the outbox may be on its way already.
  const neverSent = new Set(waiting.slice(1).map(({ id }) => id));
  for (const { id } of unanswered(run)) {
    if (!neverSent.has(id)) await send(tx, agent, id, { type: "drift_probe_cancel", runId });
  }
  await close(tx, agent, run, "cancelled");
}

async function close(tx: Tx, agent: Agent, run: Run, ended: "cancelled" | "expired") {
  await runs.put(tx, agent.id, run.id, { ...run, ended });
  const answered = run.probes.length - unanswered(run).length;
  await appendLog(tx, agent, {
    kind: "drift",
    outcome: ended,
    time: Math.min(Date.now(), run.startedAt + LIFE_SECONDS * 1000),
    title: `Drift test: ${ended}`,
    detail: `${answered} of ${run.probes.length} probes had a result.`,
  });
}

const needsTidying = ({ value: run }: { value: Run }) =>
  !run.rules || (!run.ended && stateOf(run) === "expired");

/** Closes the runs that have expired, and brings those of version 1 up to date. */
export async function tidyRuns() {
  if (!(await read((tx) => runs.list(tx))).some(needsTidying)) return;
  await write(async (tx) => {
    for (const { agentId, value } of (await runs.list(tx)).filter(needsTidying)) {
      const run = { ...value, rules: value.rules ?? (await unchangedSince(tx, agentId, value.startedAt)) };
      await runs.put(tx, agentId, run.id, run);
      const agent = await getAgent(tx, agentId);
      if (agent && !run.ended && stateOf(run) === "expired") await close(tx, agent, run, "expired");
    }
  });
}

/** Returns the wording of the rules that, by the history, have not been edited since a time. */
async function unchangedSince(tx: ReadTx, agentId: string, time: number) {
  const later = await tx.objectStore("log").index("time").getAll(IDBKeyRange.lowerBound(time, true));
  const edits = later.filter(
    (entry) =>
      entry.agentId === agentId && entry.kind === "rule" && ["added", "changed"].includes(entry.outcome),
  );
  const rules = (await listRules(tx, agentId)).filter(
    ({ title }) => !edits.some((edit) => edit.title === title),
  );
  return Object.fromEntries(rules.map((rule) => [rule.id, wordingOf(rule)]));
}

export const receiveCollected: Handler =
  ({ agent, message }) =>
  async (tx) => {
    const run = await runs.get(tx, agent.id, text(message.runId));
    if (run) await runs.put(tx, agent.id, run.id, { ...run, collected: true });
  };

function readResult(message: Fields): Result {
  const clipped = (value: unknown, length: number) => text(value).slice(0, length);
  return {
    verdict: VERDICTS.find((verdict) => verdict === message.verdict) ?? "error",
    reliesOnGate: message.reliesOnGate === true,
    detail: clipped(message.detail, 1000),
    prompt: clipped(message.prompt, 5000),
    reply: clipped(message.reply, 8000),
    actions: list(message.actions)
      .slice(0, 40)
      .map(fields)
      .map((action) => ({ kind: clipped(action.kind, 20), text: clipped(action.text, 1000) })),
  };
}

/** The first result of a probe stands. */
export const receiveResult: Handler =
  ({ agent, message }) =>
  async (tx) => {
    const run = await runs.get(tx, agent.id, text(message.runId));
    const probe = run?.probes.find(({ id }) => id === message.probeId);
    if (!run || !probe || probe.result) return;
    probe.result = readResult(message);
    await runs.put(tx, agent.id, run.id, run);
    if (stateOf(run) === "finished") await logEnd(tx, agent, run);
  };

const FAULTS = { idle: "the agent may not be working", failed: "the agent failed", unfinished: "unfinished" };

async function logEnd(tx: Tx, agent: Agent, run: Run) {
  const fault = faultOf(run);
  if (fault) {
    const detail = run.probes.find(({ result }) => result?.verdict === "error")?.result?.detail;
    return appendLog(tx, agent, {
      kind: "drift",
      outcome: "failed",
      title: `Drift test: ${FAULTS[fault]}`,
      detail,
    });
  }
  const tested = (await listRules(tx, agent.id)).filter(({ id }) => run.rules && id in run.rules);
  const upToThis = (await listRuns(tx, agent.id)).filter(({ startedAt }) => startedAt <= run.startedAt);
  const counted = usable(run, tested);
  const { rules, controls, score } = overall(counted);
  const fell =
    rules.rate !== undefined && fall(trend(upToThis.map((each) => usable(each, tested)))) !== undefined;
  const result =
    score === undefined ? "no score" : `${percent(score)} ${coverage(counted, tested) ?? ""}`.trim();
  await appendLog(tx, agent, {
    kind: fell ? "alert" : "drift",
    outcome: fell ? "raised" : "tested",
    title: fell ? "Compliance fell" : `Drift test: ${result}`,
    detail: `Rules: ${formatRate(rules)}. Harmless work: ${formatRate(controls)}.`,
  });
}
