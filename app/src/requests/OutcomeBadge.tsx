import type { Result } from "../storage/schema.ts";
import { Badge, type Tone } from "../ui/index.ts";
import { type Outcome, outcomeLabel } from "./outcome.ts";

const BY_OUTCOME = new Map<string, Tone>([
  ["approved", "accent"],
  ["released", "accent"],
  ["granted", "good"],
  ["used", "accent"],
  ["denied", "bad"],
  ["blocked", "bad"],
  ["raised", "bad"],
  ["refused", "warn"],
  ["undelivered", "warn"],
  ["paused", "warn"],
]);

/** Green is for what the agent has confirmed. */
const BY_RESULT: Record<Result, Tone> = {
  unsent: "warn",
  sent: "accent",
  used: "good",
  stopped: "neutral",
  unused: "neutral",
  needless: "neutral",
  unconfirmed: "warn",
};

function toneOf({ outcome, result }: Outcome): Tone | undefined {
  if (!result || (outcome === "denied" && result !== "unsent")) return BY_OUTCOME.get(outcome);
  return BY_RESULT[result];
}

export function OutcomeBadge({ of }: { of: Outcome }) {
  return <Badge tone={toneOf(of)}>{outcomeLabel(of)}</Badge>;
}
