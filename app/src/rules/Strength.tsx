// A rule's mark in a list, with what it holds and leaves alone.
import "./rules.css";
import { excerpt } from "../ui/hidden.ts";
import { Badge, type Tone } from "../ui/index.ts";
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

/** What a rule holds, with no word on whether any agent does so. `whole` cuts nothing short. */
export function Holds({ rule, whole }: { rule: Structure; whole?: boolean }) {
  if (!isMatched(rule)) return <Badge tone="warn">Advisory</Badge>;
  const exceptions = exceptionsOf(rule);
  const shown = (words: string) => excerpt(words, whole ? words.length : 110);
  return (
    <>
      <span class="rule-line">{shown(`${rule.action ? "Denies" : "Asks before"} ${heldBy(rule)}`)}</span>
      {exceptions.length > 0 && <span class="rule-line">{shown(`Except ${joined(exceptions, "and")}`)}</span>}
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
