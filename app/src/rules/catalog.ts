// The ready-made rules, and the categories that rules are listed under.
import catalog from "../../catalog.json" with { type: "json" };
import { parseRule, type Rule } from "./rule.ts";

export const { categories } = catalog;

export const templates: Rule[] = catalog.templates.map(parseRule);

export const template = (id: string) => templates.find((rule) => rule.id === id)!;

/** What the first run offers, for each kind of agent. */
export const starterSets = catalog.sets.map((set) => ({ ...set, templates: set.templates.map(template) }));

/** Sorts rules under their categories' labels, and leaves out the empty ones. */
export function byCategory(rules: Rule[]): [label: string, rules: Rule[]][] {
  const labelOf = ({ category }: Rule) => categories.find(({ id }) => id === category)?.label ?? "Other";
  return [...categories.map(({ label }) => label), "Other"]
    .map((label): [string, Rule[]] => [label, rules.filter((rule) => labelOf(rule) === label)])
    .filter(([, members]) => members.length > 0);
}
