// Reads a heartbeat, and hands each part to where it is kept.
import type { Handler } from "../features/feature.ts";
import { fromBase64, fromUtf8 } from "../protocol/bytes.ts";
import { type Fields, fields, list, number, text } from "../protocol/json.ts";
import { updateAgent } from "../storage/agents.ts";
import type { Agent } from "../storage/schema.ts";
import { getPresence, notePresence, type Problem, type Report, type RuleFile } from "./presence.ts";
import { type Manifest, noteManifest, noteUnverified } from "./review.ts";
import { outdateWarnings } from "./warnings.ts";

const LIFE_SECONDS = 7 * 24 * 3600;

/** Throws if the manifest is not the one that its MAC was made for. */
async function openManifest(agent: Agent, message: Fields): Promise<Manifest> {
  const bytes = fromBase64(text(message.manifest));
  if (!(await crypto.subtle.verify("HMAC", agent.keys!.manifest, fromBase64(text(message.mac)), bytes))) {
    throw new Error("the manifest's MAC is wrong");
  }
  const manifest = fields(JSON.parse(fromUtf8(bytes)));
  return {
    sequence: number(manifest.sequence),
    since: number(manifest.since),
    version: text(manifest.version).slice(0, 64),
    files: list(manifest.files)
      .map(fields)
      .map((file) => ({ name: text(file.name), hash: text(file.hash), changed: number(file.changed) })),
  };
}

const readProblems = (json: unknown): Problem[] =>
  list(json)
    .map(fields)
    .map((problem) => ({ what: text(problem.what), fix: text(problem.fix) }));

function readRuleFile(file: Fields): RuleFile {
  return {
    name: text(file.name),
    project: file.project === true,
    rules: list(file.rules).map(fields),
    omitted: number(file.omitted),
  };
}

function readReport(message: Fields, sequence: number): Report {
  const hooks = list(message.hooks).map(fields);
  return {
    sequence,
    agentTime: number(message.sentAt),
    intervalSeconds: Math.min(Math.max(number(message.intervalSeconds), 120), 1800),
    policyVersion: number(message.policyVersion),
    hooks: hooks.map((hook) => ({
      host: text(hook.host),
      name: text(hook.name),
      ran: hook.ran === true,
      hardened: hook.hardened === true,
      problems: readProblems(hook.problems),
    })),
    faults: readProblems(message.faults),
    ruleFiles: list(message.ruleFiles).map(fields).map(readRuleFile),
  };
}

export const receiveHeartbeat: Handler = async ({ agent, message, sentAt }) => {
  const manifest = await openManifest(agent, message).catch(() => undefined);
  if (!manifest) return (tx) => noteUnverified(tx, agent);
  return async (tx) => {
    // A later heartbeat has said all that this one could.
    if (manifest.sequence <= ((await getPresence(tx, agent.id))?.sequence ?? 0)) return;
    await updateAgent(tx, agent.id, { version: manifest.version, can: list(message.can).map(text) });
    await outdateWarnings(tx, agent.id, sentAt(LIFE_SECONDS));
    const unprotected = await notePresence(
      tx,
      agent,
      readReport(message, manifest.sequence),
      sentAt(LIFE_SECONDS),
    );
    return (await noteManifest(tx, agent, manifest)) ?? unprotected;
  };
};
