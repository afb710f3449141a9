// The effects that a rule can restrict, and what can narrow each.
import catalog from "../../catalog.json" with { type: "json" };

/** The gate has its own rules for the effects that have no category. */
export const effects = catalog.effects.flatMap(({ category, trigger, ...effect }) =>
  category && trigger ? [{ ...effect, category, trigger }] : [],
);

export const isKnownEffect = (id: string) => catalog.effects.some((effect) => effect.id === id);

export const effectLabel = (id: string) => catalog.effects.find((effect) => effect.id === id)?.label ?? id;

/** Reports whether an effect can be narrowed by a kind of condition, such as "paths". */
export const canHave = (id: string, kind: string) =>
  catalog.effects.some((effect) => effect.id === id && effect.conditions.some((own) => own === kind));

/** These happen on most calls, so a rule must say which files it means. */
export const needsPlace = (id: string) => id === "read" || id === "write";

/** The values of a scope's `free`. One that is `askOnly` does nothing in a never-rule. */
export const SWITCHES = [
  { id: "temporary", effect: "delete", frees: "temporary files", detail: "Such as those in /tmp" },
  { id: "build-output", effect: "delete", frees: "build output", detail: "Such as node_modules" },
  {
    id: "recoverable",
    effect: "delete",
    frees: "what can be restored",
    detail: "Up to 20 committed files, and those that the conversation made",
    askOnly: true,
  },
  { id: "side-branches", effect: "git-push", frees: "side branches", detail: "Never forced, never to main" },
  {
    id: "own-repository",
    effect: "post",
    frees: "replies in the project’s own repository",
    detail: "Comments and reviews, not new issues or pull requests",
    askOnly: true,
  },
];
