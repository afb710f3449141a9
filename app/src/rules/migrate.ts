// Turns the untyped lists of the first release into typed conditions, where that keeps their meaning.
import { meansTheSame, sharedList } from "./abilities.ts";
import { type List, readEntries } from "./conditions.ts";
import { hasUntypedLists, parseRule, type Rule } from "./rule.ts";

/** Reads entries as they were meant: "main master" is two branches. It throws if one makes no sense. */
function meant(kind: List, entries: string[], effects: string[]) {
  const split = kind === "branches" ? entries.flatMap((entry) => entry.split(/[\s;]+/)) : entries;
  return readEntries(kind, split, effects);
}

/**
 * Returns the rule with typed conditions, or as it is. An "only" list may come to hold what it was meant to, but
 * an exception moves only if it will free just what it did.
 */
export function migrate(rule: Rule): Rule {
  const { effects, scope } = rule;
  const kind = sharedList(effects);
  if (!kind || !hasUntypedLists(rule)) return rule;
  try {
    const only = meant(kind, scope.only, effects);
    const except = readEntries(kind, scope.except, effects);
    // Untyped, a push rule's "only" also held every forced push. So it is put right where it stands.
    if (kind === "branches" && only.length > 0) return { ...rule, scope: { ...scope, only, free: [] } };
    // Untyped, a path with no fixed place held every file.
    const narrows = kind === "paths" && !scope.only.every((entry) => meansTheSame(kind, entry, "only"));
    const worked = (entry: string, i: number) =>
      meansTheSame(kind, entry, "except") &&
      except[i] === (kind === "paths" ? entry.replace(/(?<=.)\/$/, "") : entry);
    if (narrows || !scope.except.every(worked)) return rule;
    // The first release let a switch excuse what "only" names.
    const free = only.length > 0 ? [] : scope.free;
    return parseRule({ ...rule, scope: { free }, only: { [kind]: only }, except: { [kind]: except } });
  } catch {
    return rule;
  }
}

/** Says why an untyped "only" list that could not be migrated may let through what it was meant to hold. */
export function untypedFault({ effects, scope }: Pick<Rule, "effects" | "scope">): string | undefined {
  const kind = sharedList(effects);
  if (!kind || kind === "paths") return;
  try {
    const stray = scope.only.find((entry) => {
      const [read, ...more] = readEntries(kind, [entry], effects);
      return (
        more.length > 0 || read!.toLowerCase() !== entry.toLowerCase() || !meansTheSame(kind, entry, "only")
      );
    });
    return stray && `“${stray}” misses some of what it names.`;
  } catch (error) {
    return (error as Error).message;
  }
}
