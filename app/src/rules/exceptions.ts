// Adds an exception to a rule from outside its editor: from a card, from a sentence, or as a switch on offer.
import type { Check } from "../requests/check.ts";
import { can } from "../storage/agents.ts";
import type { Agent } from "../storage/schema.ts";
import { type Conditions, conditionsFor, parseConditions, union } from "./conditions.ts";
import type { Policy } from "./policy.ts";
import { exceptionsOf } from "./readback.ts";
import { hasUntypedLists, parseRule, type Rule, switchesOf } from "./rule.ts";
import type { Allowance } from "./sentence/read.ts";

export type Edit = [before: Rule, after: Rule];

/** The exceptions that an edit adds, in words. */
export const addedBy = ([before, after]: Edit) =>
  exceptionsOf(after).filter((exception) => !exceptionsOf(before).includes(exception));

/** Returns undefined if the rule cannot take the exception, or has it already. */
function excepting(rule: Rule, except: Conditions | undefined, free: string[] = []): Edit | undefined {
  // Typed conditions would take the place of untyped lists.
  if (!rule.enabled || (hasUntypedLists(rule) && Object.keys(except ?? {}).length > 0)) return;
  const switches = switchesOf(rule).flatMap(({ id }) => (free.includes(id) ? [id] : []));
  try {
    const scope = { ...rule.scope, free: [...rule.scope.free, ...switches] };
    const after = parseRule({ ...rule, scope, except: union(rule.except, except) });
    return JSON.stringify(after) === JSON.stringify(parseRule(rule)) ? undefined : [rule, after];
  } catch {
    return;
  }
}

/** The edits that would let a card's call through for good. There are none unless all of them can be made. */
export function editsFromCard({ exceptions = [] }: Check, rules: Rule[]): Edit[] {
  const edits = [...new Set(exceptions.map(({ ruleId }) => ruleId))].map((id) => {
    const rule = rules.find((one) => one.id === id && !one.action);
    const offered = exceptions.filter(({ ruleId }) => ruleId === id);
    try {
      return (
        rule && excepting(rule, union(...offered.map(({ except }) => parseConditions(except, rule.effects))))
      );
    } catch {
      return undefined;
    }
  });
  return edits.every((edit) => edit !== undefined) ? edits : [];
}

/** The edits that a sentence such as "You can delete log files" asks for. */
export function editsFromSentence({ effects, except, free }: Allowance, rules: Rule[]): Edit[] {
  return rules.flatMap((rule) => {
    const shared = rule.effects.filter((effect) => effects.includes(effect));
    const mine = union(...shared.map((effect) => conditionsFor(effect, except)));
    const edit = shared.length > 0 && excepting(rule, mine, free);
    return edit ? [edit] : [];
  });
}

/** The switches that the first release lacked, each with the rules whose owner has not yet been shown it. */
export function switchesOnOffer(agent: Agent, { directives, switchesShown = [] }: Policy) {
  const unseen = directives.filter(({ id }) => !switchesShown.includes(id));
  return ["recoverable", "own-repository"]
    .filter((id) => can(agent, `free:${id}`))
    .map((id) => ({
      id,
      edits: unseen.map((rule) => excepting(rule, undefined, [id])).filter((edit) => !!edit),
    }))
    .filter(({ edits }) => edits.length > 0);
}
