// A rule, its limits, and which edits give an agent more freedom.
import { fields, text } from "../protocol/json.ts";
import {
  type Conditions,
  conditionsFor,
  entries,
  holdsAll,
  includes,
  isEmpty,
  parseConditions,
  within,
} from "./conditions.ts";
import { effectLabel, needsPlace, SWITCHES } from "./effects.ts";

export interface Scope {
  free: string[];
  /** Untyped lists, which only a rule from the first release has. They are empty beside typed conditions. */
  except: string[];
  only: string[];
}

/** What the gate acts on. */
export interface Structure {
  /** Absent means ask. */
  action?: "never";
  /** Two different people must approve. Absent means that one is enough. */
  people?: 2;
  effects: string[];
  triggers: string[];
  scope: Scope;
  only?: Conditions;
  except?: Conditions;
}

export interface Rule extends Structure {
  id: string;
  title: string;
  description: string;
  category: string;
  enabled: boolean;
  /** The owner has read the structure back, and said that it is what the title means. */
  confirmed?: true;
}

export const MAX_TITLE = 200;
export const MAX_DESCRIPTION = 2000;

/** Reports whether the gate has anything to match. Otherwise the rule is advisory. */
export const isMatched = ({ effects, triggers }: Structure) => effects.length + triggers.length > 0;

export const hasUntypedLists = ({ scope }: Structure) => scope.only.length + scope.except.length > 0;

/** Agents name a rule by its title, in any case. */
export const sameTitle = (a: Rule, b: Rule) => a.title.toLowerCase() === b.title.toLowerCase();

/** The switches that would do something in a rule. What `only` names is never excused by one. */
export const switchesOf = ({ action, effects, only }: Pick<Structure, "action" | "effects" | "only">) =>
  SWITCHES.filter(
    ({ effect, askOnly }) =>
      effects.includes(effect) && !(askOnly && action) && isEmpty(conditionsFor(effect, only)),
  );

const oneLine = (value: unknown) => text(value).replaceAll(/\s+/g, " ").trim();

/** Tidies the structure of a rule. It throws what the owner should be told. */
export function parseStructure(value: unknown): Structure {
  const raw = fields(value);
  const scope = fields(raw.scope);
  const effects = entries(raw.effects, "effects");
  const only = parseConditions(raw.only, effects);
  const except = parseConditions(raw.except, effects);
  const typed = Boolean(only ?? except);
  if (!["", "ask", "never"].includes(text(raw.action))) throw new Error("A rule either asks, or says never.");
  const structure: Structure = {
    effects,
    triggers: entries(raw.triggers, "trigger words"),
    scope: {
      free: entries(scope.free, "exemptions"),
      except: typed ? [] : entries(scope.except, "exceptions"),
      only: typed ? [] : entries(scope.only, "targets"),
    },
    ...(raw.action === "never" && { action: "never" }),
    ...(raw.people === 2 && raw.action !== "never" && { people: 2 }),
    ...(only && { only }),
    ...(except && { except }),
  };
  const wordless = structure.triggers.find((trigger) => !/[\p{L}\p{Nd}]/u.test(trigger));
  if (wordless) throw new Error(`“${wordless}” would never match: a trigger word needs a letter or a digit.`);
  const placeless = [...structure.scope.except, ...structure.scope.only].find(isPlaceless);
  if (placeless) throw new Error(`Give the folder “${placeless}” in full, starting with / or ~/.`);
  const everywhere = effects.find((effect) => needsPlace(effect) && isEmpty(conditionsFor(effect, only)));
  if (everywhere)
    throw new Error(`${effectLabel(everywhere)} happens on most calls. Say which files you mean.`);
  const silenced = effects.find((effect) => {
    const named = conditionsFor(effect, only);
    return !isEmpty(named) && includes(except, named);
  });
  if (silenced)
    throw new Error("The exceptions take away all that the rule names, so it would hold nothing.");
  return structure;
}

/** Tidies a rule from a form, the catalog, a backup or an agent. It throws what the owner should be told. */
export function parseRule(value: unknown): Rule {
  const raw = fields(value);
  const title = oneLine(raw.title);
  const description = text(raw.description).trim();
  if (!title) throw new Error("Write the rule first.");
  if (title.length > MAX_TITLE) throw new Error(`Keep the rule to ${MAX_TITLE} characters.`);
  if (description.length > MAX_DESCRIPTION) {
    throw new Error(`Keep the description to ${MAX_DESCRIPTION} characters.`);
  }
  return {
    id: /^[\w.-]{1,64}$/.test(text(raw.id)) ? text(raw.id) : crypto.randomUUID(),
    title,
    description,
    category: oneLine(raw.category).slice(0, 64),
    enabled: raw.enabled !== false,
    ...parseStructure(raw),
    ...(raw.confirmed === true && { confirmed: true }),
  };
}

/** In an untyped list, a folder that is relative or behind a variable matches nothing. */
const isPlaceless = (entry: string) => /^(\.\.?(\/|$)|\$|[^/~].*\/$)/.test(entry);

/** Reports whether `wide` has the effects and trigger words of `narrow`, on all of its targets. */
export function covers(wide: Structure, narrow: Structure): boolean {
  const [mine, theirs] = [wide.scope.only, narrow.scope.only];
  return (
    within(narrow.effects, wide.effects) &&
    within(narrow.triggers, wide.triggers) &&
    narrow.effects.every((effect) => holdsAll(effect, wide.only, narrow.only)) &&
    (mine.length === 0 || (theirs.length > 0 && within(theirs, mine)))
  );
}

/** Reports whether `after` could let through something that `before` holds. */
export const loosens = (before: Structure, after: Structure) =>
  !(
    covers(after, before) &&
    (!before.action || after.action === before.action) &&
    (!before.people || Boolean(after.people ?? after.action)) &&
    within(after.scope.free, before.scope.free) &&
    within(after.scope.except, before.scope.except) &&
    includes(before.except, after.except)
  );

/** Reports whether an edit gives the agent more freedom. New wording could. */
export const weakens = (before: Rule, after: Rule) =>
  before.enabled &&
  (!after.enabled ||
    after.title !== before.title ||
    after.description !== before.description ||
    (isMatched(before) && loosens(before, after)));
