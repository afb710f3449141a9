// A rule's mark in a list, with what it holds and leaves alone.
import "./rules.css";
import { excerpt } from "../ui/hidden.ts";
import { AgentText, Badge, type Tone } from "../ui/index.ts";
import { exceptionsOf, heldBy, joined } from "./readback.ts";
import { isMatched, type Rule, type Structure } from "./rule.ts";
import { type Standing, standingOf } from "./standing.ts";

export const MARKS: Record<Standing, { tone: Tone; label: string }> = {
  off: { tone: "neutral", label: "Off" },
  advisory: { tone: "warn", label: "Advisory" },
  unknown: { tone: "bad", label: "Has an unknown effect" },
  faulty: { tone: "bad", label: "Needs a fix" },
  unreported: { tone: "neutral", label: "Waiting for the agent" },
  outdated: { tone: "bad", label: "Needs a newer agentcli" },
  unconfirmed: { tone: "warn", label: "Check what it holds" },
  enforced: { tone: "good", label: "Enforced" },
};

/** How many exceptions a row names. */
const LISTED = 6;

/** What a rule holds, with no word on whether any agent does so. `whole` cuts nothing short. */
export function Holds({ rule, whole }: { rule: Structure; whole?: boolean }) {
  if (!isMatched(rule)) return <Badge tone="warn">Advisory</Badge>;
  const exceptions = exceptionsOf(rule);
  const more = whole ? 0 : exceptions.length - LISTED;
  const listed = more > 1 ? [...exceptions.slice(0, LISTED), `${more} more`] : exceptions;
  const asks = rule.people ? "Asks two people before" : "Asks before";
  const held = `${rule.action ? "Denies" : asks} ${heldBy(rule)}`;
  return (
    <>
      <span class="rule-line">{excerpt(held, whole ? held.length : 110)}</span>
      {listed.length > 0 && (
        <span class="rule-line">
          Except <AgentText text={joined(listed, "and")} />
        </span>
      )}
    </>
  );
}

export function Strength({ rule, can }: { rule: Rule; can: string[] | undefined }) {
  const { tone, label } = MARKS[standingOf(rule, can)];
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      {rule.enabled && isMatched(rule) && <Holds rule={rule} />}
    </>
  );
}
