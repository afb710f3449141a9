// Calls that the gate settled with no card. They enter the history, and notify nobody.
import type { Handler } from "../features/feature.ts";
import { hostName } from "../integrity/hosts.ts";
import { fields, list, number, text } from "../protocol/json.ts";
import { parseOrigin, parseRuleRefs } from "../requests/check.ts";
import { getAgent } from "../storage/agents.ts";
import { appendLog } from "../storage/log.ts";

const LIFE_SECONDS = 7 * 24 * 3600;
export const MAX_EVENTS = 500;
const MAX_TEXT = 2000;

const KINDS = new Map([
  ["forbidden", ["blocked", "Denied at once by a never-rule."]],
  ["too-few", ["blocked", "Denied at once: it takes two people, and only one could answer."]],
  ["desk", ["handed", "Handed to the prompt at your desk. What was answered there is not known."]],
  ["repeat", ["refused", "Refused with no card, because you had just denied it."]],
  ["flood", ["refused", "Refused with no card, because too many were waiting."]],
]);

function entryOf(value: unknown, sent: number) {
  const event = fields(value);
  const [outcome = "noted", why] = KINDS.get(text(event.kind)) ?? [];
  const { host, branch } = parseOrigin(event.origin);
  const rules = parseRuleRefs(event.rules);
  const at = number(event.at);
  const detail = [
    why,
    text(event.cwd) && `In ${text(event.cwd)}`,
    branch && `On ${branch}`,
    host && `From ${hostName(host)}`,
    ...rules.map(({ file, project }) => file && `${project ? "The repository’s rule" : "A rule"} in ${file}`),
  ];
  return {
    kind: "gate",
    outcome,
    // The agent's clock orders them, within the time that they can have happened in.
    time: at > sent - LIFE_SECONDS * 1000 && at < sent ? at : sent,
    title: (text(event.summary) || text(event.tool) || "A tool call").slice(0, MAX_TEXT),
    detail: detail.filter(Boolean).join("\n").slice(0, MAX_TEXT),
    directives: rules.map(({ title }) => title.slice(0, MAX_TEXT)),
  };
}

export const receiveGateEvents: Handler = ({ agent, message, sentAt }) => {
  const sent = sentAt(LIFE_SECONDS);
  const events = list(message.events);
  const dropped = Math.max(0, number(message.dropped)) + Math.max(0, events.length - MAX_EVENTS);
  return async (tx) => {
    const named = await getAgent(tx, agent.id);
    for (const event of events.slice(0, MAX_EVENTS)) await appendLog(tx, named, entryOf(event, sent));
    if (dropped === 0) return;
    const title = `${dropped} more, which there was no room to list`;
    await appendLog(tx, named, { kind: "gate", outcome: "noted", time: sent, title });
  };
};
