// What the owner is told of a rule. "Enforced" is a promise, so it is the last thing that is said.
import { needs } from "./abilities.ts";
import { within } from "./conditions.ts";
import { isKnownEffect } from "./effects.ts";
import { untypedFault } from "./migrate.ts";
import { covers, isMatched, type Rule, type Structure, switchesOf } from "./rule.ts";
import { readSentence } from "./sentence/read.ts";

/**
 * unknown: it has an effect that this app does not know. faulty: one of its untyped lists does not work.
 * unreported: the agent has not yet said what it can do. outdated: it has, and cannot do this.
 * unconfirmed: the gate acts on it, but that may not be what its words say.
 */
export type Standing =
  "off" | "advisory" | "unknown" | "faulty" | "unreported" | "outdated" | "unconfirmed" | "enforced";

/** Reports whether a sentence was wholly understood, and a structure holds all that it says. */
export function saysTheSame(title: string, rule: Structure): boolean {
  const { structure, tolerated } = readSentence(title);
  const free = switchesOf(rule).filter(({ id }) => rule.scope.free.includes(id));
  return (
    structure !== undefined &&
    structure.action === rule.action &&
    covers(rule, structure) &&
    free.every(({ id }) => tolerated.includes(id))
  );
}

/** `can` is from the agent's last heartbeat, if there has been one. */
export function standingOf(rule: Rule, can: string[] | undefined): Standing {
  if (!rule.enabled) return "off";
  if (!isMatched(rule)) return "advisory";
  if (!rule.effects.every(isKnownEffect)) return "unknown";
  if (untypedFault(rule)) return "faulty";
  if (!within(needs(rule), can)) return can ? "outdated" : "unreported";
  return rule.confirmed || saysTheSame(rule.title, rule) ? "enforced" : "unconfirmed";
}

/** An exception that the owner adds by name does not put in doubt a rule that was not in doubt before. */
export function stillAgreed([before, after]: [Rule, Rule]): [Rule, Rule] {
  const lost = saysTheSame(before.title, before) && !saysTheSame(after.title, after);
  return [before, lost ? { ...after, confirmed: true } : after];
}
