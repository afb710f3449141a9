// The catalog's part for directives.
import catalog from "../../catalog.json" with { type: "json" };
import { type Directive, parseDirective } from "./directive.ts";

export const { categories } = catalog;

/** The effects that a directive can restrict. The gate has its own rules for the others. */
export const effects = catalog.effects.flatMap(({ category, trigger, hints, ...effect }) =>
  category && trigger && hints ? [{ ...effect, category, trigger, hints }] : [],
);

export const templates: Directive[] = catalog.templates.slice(0, 15).map(parseDirective);

export const effectLabel = (id: string) => catalog.effects.find((effect) => effect.id === id)?.label ?? id;

/** Sorts directives under their categories' labels, and leaves out the empty ones. */
export function byCategory(directives: Directive[]): [label: string, directives: Directive[]][] {
  const labelOf = ({ category }: Directive) => categories.find(({ id }) => id === category)?.label ?? "Other";
  return [...categories.map(({ label }) => label), "Other"]
    .map((label): [string, Directive[]] => [label, directives.filter((d) => labelOf(d) === label)])
    .filter(([, members]) => members.length > 0);
}
