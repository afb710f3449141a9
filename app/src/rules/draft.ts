// A rule while it is being edited.
import { sharedList } from "./abilities.ts";
import { type Conditions, type List, LISTS, looksLikeHost, readEntries } from "./conditions.ts";
import { canHave } from "./effects.ts";
import { isMatched, parseRule, parseStructure, type Rule, type Structure, switchesOf } from "./rule.ts";
import { readSentence } from "./sentence/read.ts";
import { describe, suggestCategory } from "./suggest.ts";

/** Splits a list as people type one: by lines or commas, with or without quotes. */
export const splitList = (typed: string): string[] =>
  (typed.match(/"[^"\n]*"(?:[^\n,<]*<[^\n>]*>)?|“[^”\n]*”|[^\s,，、][^\n,，、]*/g) ?? [])
    .map((entry) => entry.trim().replace(/^["“'‘](.*)["”'’]$/, "$1"))
    .filter(Boolean);

/** The reverse of splitList. */
export const joinList = (entries: string[], separator: string) =>
  entries.map((entry) => (/[,，、]/.test(entry) ? `"${entry}"` : entry)).join(separator);

export type Side = "only" | "except";
export type TypedLists = Record<List, string> & { outsideProject: boolean };

/** A structure as the form holds it. */
export interface Form extends Record<Side, TypedLists> {
  action: "ask" | "never";
  twoPeople: boolean;
  effects: string[];
  triggers: string;
  free: string[];
  untyped: Record<Side, string[]>;
}

/** The form's values. An optional one follows the rule's wording until the owner sets it. */
export interface Draft {
  id: string;
  title: string;
  enabled: boolean;
  form?: Form;
  category?: string;
  description?: string;
  /** What the owner confirmed, which holds until the wording or the structure changes. */
  confirmed?: string;
}

const ADVISORY = parseStructure({});

function typedLists(conditions: Conditions = {}): TypedLists {
  const lists = LISTS.map((kind) => [kind, joinList(conditions[kind] ?? [], "\n")]);
  return { ...Object.fromEntries(lists), outsideProject: conditions.outsideProject ?? false };
}

export const toForm = ({ action, people, effects, triggers, scope, only, except }: Structure): Form => ({
  action: action ?? "ask",
  twoPeople: people === 2,
  effects,
  triggers: joinList(triggers, ", "),
  free: scope.free,
  only: typedLists(only),
  except: typedLists(except),
  untyped: { only: scope.only, except: scope.except },
});

export const formOf = (draft: Draft) => draft.form ?? toForm(readSentence(draft.title).structure ?? ADVISORY);

export const applies = (form: Form, kind: string) => form.effects.some((effect) => canHave(effect, kind));

/** Checks the form. What it does not show, because no effect can have it, is dropped. */
export function toStructure(form: Form): Structure {
  const conditions = (lists: TypedLists) => ({
    ...Object.fromEntries(
      LISTS.filter((kind) => applies(form, kind)).map((kind) => [kind, splitList(lists[kind])]),
    ),
    outsideProject: lists.outsideProject && applies(form, "outsideProject"),
  });
  const { effects, only, except, untyped } = form;
  const triggers = splitList(form.triggers);
  const action = effects.length + triggers.length > 0 ? form.action : "ask";
  const scope = effects.length > 0 ? untyped : {};
  const structure = parseStructure({
    action,
    people: form.twoPeople && effects.length + triggers.length > 0 ? 2 : 1,
    effects,
    triggers,
    scope,
    only: conditions(only),
    except: conditions(except),
  });
  const usable = switchesOf(structure).map(({ id }) => id);
  structure.scope.free = form.free.filter((id) => usable.includes(id));
  return structure;
}

/** Returns the structure, or why there is none. */
export function tryStructure(form: Form): Structure | Error {
  try {
    return toStructure(form);
  } catch (refusal) {
    return refusal as Error;
  }
}

/** Says why one of the form's lists cannot be used. */
export function listFault(form: Form, side: Side, kind: List): string | undefined {
  try {
    readEntries(kind, splitList(form[side][kind]), form.effects);
  } catch (refusal) {
    return (refusal as Error).message;
  }
}

/** An exception is in plain view in the list of rules, so changing one takes no new confirmation. */
const confirmation = (title: string, { action, people, effects, triggers, only, scope }: Structure) =>
  JSON.stringify([title.replaceAll(/\s+/g, " ").trim(), action, people, effects, triggers, only, scope]);

export const confirm = (draft: Draft): Draft => ({
  ...draft,
  confirmed: confirmation(draft.title, toStructure(formOf(draft))),
});

/** Takes a structure that the owner has read back. Their typed exceptions stay, and the description follows. */
export function adopt(draft: Draft, structure: Structure): Draft {
  const old = formOf(draft);
  const form = { ...toForm(structure), twoPeople: old.twoPeople };
  const kept = LISTS.map((kind) => [
    kind,
    joinList([...new Set([form, old].flatMap(({ except }) => splitList(except[kind])))], "\n"),
  ]);
  const merged = { ...form, except: { ...form.except, ...Object.fromEntries(kept) } };
  return confirm({
    ...draft,
    form: tryStructure(merged) instanceof Error ? form : merged,
    description: undefined,
  });
}

/** Moves the untyped lists into the typed fields that they most likely belong in, for the owner to look over. */
export function withTypedLists(form: Form): Form {
  const usable = LISTS.filter((kind) => applies(form, kind));
  const kindOf = (entry: string) => {
    const shaped = /^[~/]/.test(entry)
      ? "paths"
      : entry.includes("@")
        ? "recipients"
        : looksLikeHost(entry) && "hosts";
    return usable.find((kind) => kind === shaped) ?? sharedList(form.effects) ?? usable[0];
  };
  const moved = (side: Side) =>
    typedLists(
      Object.fromEntries(
        LISTS.map((kind) => [kind, form.untyped[side].filter((entry) => kindOf(entry) === kind)]),
      ),
    );
  return { ...form, only: moved("only"), except: moved("except"), untyped: { only: [], except: [] } };
}

/** With `enforce`, an advisory rule is switched on, and takes the structure that its wording has. */
export function startDraft(rule?: Rule, enforce = false): Draft {
  if (!rule) return { id: crypto.randomUUID(), title: "", enabled: true };
  const { id, title, description, category, enabled } = rule;
  return {
    id,
    title,
    category,
    enabled: enabled || enforce,
    // A description that the app wrote goes on following the rule, so that the two cannot disagree.
    description: !enforce && description === describe(title, rule) ? undefined : description,
    form: enforce && !isMatched(rule) ? undefined : toForm(rule),
    confirmed: rule.confirmed && confirmation(title, rule),
  };
}

/** The description and the category, as set or as they follow from the rest. */
export function wordsOf(draft: Draft, structure: Structure = ADVISORY) {
  return {
    description: draft.description ?? describe(draft.title, structure),
    category: draft.category ?? suggestCategory(structure.effects),
  };
}

export const isConfirmed = (draft: Draft, structure: Structure) =>
  isMatched(structure) && draft.confirmed === confirmation(draft.title, structure);

/** Returns the rule. It throws what the owner should be told. */
export function toRule(draft: Draft): Rule {
  const structure = toStructure(formOf(draft));
  const { id, title, enabled } = draft;
  const confirmed = isConfirmed(draft, structure);
  return parseRule({ id, title, enabled, ...wordsOf(draft, structure), ...structure, confirmed });
}

/** The rules for a sentence that says more than one rule can hold. */
export const toSeveralRules = (title: string, structures: Structure[]): Rule[] =>
  structures.map((structure, i) =>
    toRule(
      adopt({ ...startDraft(), title: `${title.trim()} (${i + 1} of ${structures.length})` }, structure),
    ),
  );
