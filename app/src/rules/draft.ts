// A directive while it is being edited.
import { type Directive, joinList, splitList } from "./directive.ts";
import { describe, suggestCategory, suggestEffects } from "./suggest.ts";

/** The form's values. An optional one follows the rule's wording until the owner sets it. */
export interface Draft {
  id: string;
  title: string;
  enabled: boolean;
  triggers: string;
  except: string;
  only: string;
  effects?: string[];
  category?: string;
  description?: string;
  free?: string[];
}

/** The values of a scope's `free`, and the effect that each narrows. */
export const EXEMPTIONS = [
  {
    id: "temporary",
    effect: "delete",
    label: "Allow deleting temporary files",
    detail: "Such as those in /tmp",
  },
  {
    id: "build-output",
    effect: "delete",
    label: "Allow deleting build output",
    detail: "Such as node_modules",
  },
  {
    id: "side-branches",
    effect: "git-push",
    label: "Allow pushes to side branches",
    detail: "Never forced, never to main",
  },
  {
    id: "recoverable",
    effect: "delete",
    label: "Allow deleting what can be restored",
    detail: "Up to 20 committed files, and what the conversation made",
  },
  {
    id: "own-repository",
    effect: "post",
    label: "Allow replies in the project's own repository",
    detail: "Comments and reviews, not new issues or pull requests",
  },
];

export function startDraft(directive?: Directive, enforce = false): Draft {
  if (!directive)
    return { id: crypto.randomUUID(), title: "", enabled: true, triggers: "", except: "", only: "" };
  const { id, title, description, category, enabled, effects, triggers, scope } = directive;
  const suggested = enforce ? suggestEffects(`${title} ${description}`) : [];
  return {
    id,
    title,
    category,
    enabled: enabled || enforce,
    // A description that the app wrote goes on following the rule, so that the two cannot disagree.
    description: !enforce && description === describe(title, effects, triggers) ? undefined : description,
    effects: [...new Set([...effects, ...suggested])],
    triggers: joinList(triggers, ", "),
    free: scope.free,
    except: joinList(scope.except, "\n"),
    only: joinList(scope.only, "\n"),
  };
}

/** Fills in what the owner has not set. */
export function complete(draft: Draft): Required<Draft> {
  const effects = draft.effects ?? suggestEffects(draft.title);
  // "Any" and "every" mean it. Otherwise the templates' quiet defaults apply.
  const sweeping = /\b(any|anything|anywhere|all|every|everything)\b/i.test(draft.title);
  return {
    ...draft,
    effects,
    category: draft.category ?? suggestCategory(effects),
    description: draft.description ?? describe(draft.title, effects, splitList(draft.triggers)),
    free: draft.free ?? (sweeping ? [] : EXEMPTIONS.map(({ id }) => id)),
  };
}

/** Returns the directive, not yet checked. Exceptions that the form does not show are dropped. */
export function toDirective({ triggers, free, except, only, ...rest }: Required<Draft>): Directive {
  const shown = (typed: string) => (rest.effects.length > 0 ? splitList(typed) : []);
  const applies = (id: string) => EXEMPTIONS.some((e) => e.id === id && rest.effects.includes(e.effect));
  const scope = { free: free.filter(applies), except: shown(except), only: shown(only) };
  return { ...rest, triggers: splitList(triggers), scope };
}
