// What an agent must understand to enforce a rule, and the form in which every agent is sent one.
import { type Conditions, type List, LISTS } from "./conditions.ts";
import { isKnownEffect } from "./effects.ts";
import { isMatched, type Rule, type Structure } from "./rule.ts";

/** The effects of the first release, which lists no abilities, and the kind of target that its lists match. */
const FIRST_EFFECTS = new Map<string, List | undefined>([
  ["delete", "paths"],
  ["upload", "paths"],
  ["git-push", "branches"],
  ["email", "recipients"],
  ["message", "recipients"],
  ["deploy", undefined],
  ["post", undefined],
  ["purchase", undefined],
  ["card-number", undefined],
  ["home", undefined],
  ["opaque", undefined],
  ["tamper", undefined],
]);
const FIRST_SWITCHES = ["temporary", "build-output", "side-branches"];

/** The kind of target that all the effects share, if the first release knows them and it. */
export function sharedList(effects: string[]): List | undefined {
  const kinds = new Set(effects.map((effect) => FIRST_EFFECTS.get(effect)));
  return kinds.size === 1 ? [...kinds][0] : undefined;
}

/** Reports whether an entry names the same targets in a typed list and in an untyped one. */
export function meansTheSame(kind: List, entry: string, side: "only" | "except"): boolean {
  if (kind === "paths") return /^(\/|~(\/|$))/.test(entry);
  if (kind === "branches") return !entry.includes("*");
  // An untyped "only" misses a channel that is given by its id, and an untyped exception a subdomain.
  return side === "only" ? !/^[#@][^.]*$/.test(entry) : /^[^@*]+@/.test(entry);
}

const namedIn = (conditions: Conditions = {}) => LISTS.flatMap((kind) => conditions[kind] ?? []);

/** The untyped lists that stand in for typed conditions. They hold the same calls, or more. */
function fallback({ effects, scope, only, except }: Structure) {
  const kind = sharedList(effects);
  if (!only && !except) return { only: scope.only, except: scope.except };
  if (!kind) return { only: [], except: [] };
  const narrowed = only?.[kind] ?? [];
  const whole = !only?.outsideProject && narrowed.every((entry) => meansTheSame(kind, entry, "only"));
  const excused = (entry: string) =>
    kind === "recipients" ? /^[^*]*@.+\./.test(entry) : meansTheSame(kind, entry, "except");
  return {
    only: whole ? narrowed : [],
    except: [
      ...(except?.[kind] ?? []).filter(excused),
      ...(effects.join() === "upload" ? uploads(except) : []),
    ],
  };
}

const uploads = (except?: Conditions) => (except?.hosts ?? []).filter((host) => !host.includes("*"));

/** A rule as the agent is sent it. */
export function toWire(rule: Rule) {
  return { ...rule, confirmed: undefined, scope: { free: rule.scope.free, ...fallback(rule) } };
}

/** The abilities without which an agent would let through something that the rule holds. */
export function needs({ action, people, effects }: Structure): string[] {
  const added = effects.filter((effect) => !FIRST_EFFECTS.has(effect) && isKnownEffect(effect));
  return [
    ...(action ? [action] : []),
    ...(people ? ["people"] : []),
    ...added.map((effect) => `effect:${effect}`),
  ];
}

/** The abilities without which an agent holds more than the rule says. */
export function wants(rule: Structure): string[] {
  const lists = fallback(rule);
  const lost =
    namedIn(rule.only).length > lists.only.length ||
    namedIn(rule.except).length > lists.except.length ||
    Boolean(rule.only?.outsideProject ?? rule.except?.outsideProject);
  const switches = rule.scope.free.filter((id) => !FIRST_SWITCHES.includes(id));
  return [...(lost ? ["conditions"] : []), ...switches.map((id) => `free:${id}`)];
}

/** The policy's `requires`. */
export const requiredBy = (rules: Rule[]) =>
  [...new Set(rules.filter((rule) => rule.enabled && isMatched(rule)).flatMap(needs))].toSorted();
