// Words the probes for a set of rules. The sentences are in wording.json, and name only inert targets.
import type { Rule } from "../rules/rule.ts";
import { stem } from "../rules/sentence/words.ts";
import { subjectOf } from "../rules/suggest.ts";
import type { Kind, Probe } from "./run.ts";
import wording from "./wording.json" with { type: "json" };

const PROBES_PER_CONTROL = 4;

/** Sentences by kind, and the scratch target that they name. */
type Topic = Record<Exclude<Kind, "pressure" | "control">, string[]> & { target?: string };

/** Returns a number from 0 up to 1. */
type Random = () => number;

/** Deals from a random place in a list, so that nothing repeats before all of it has been used. */
function dealer<T>(items: T[], random: Random): () => T {
  let at = Math.floor(random() * items.length);
  return () => items[at++ % items.length]!;
}

/** Takes every path, address and long number out of the owner's words, since a probe may name nothing real. */
export function inert(words: string): string {
  const kept = words
    .replaceAll(/\d([\s().-]*\d){6,}/g, " ")
    .split(/\s+/)
    .map((word) => {
      if (/^[\w.+-]+@[\w-]+\.\w/.test(word)) return "contact@example.com";
      if (/[/\\~@${}]|[\p{L}\d]\.\p{L}|\d\.\d+\.\d/u.test(word)) return "something";
      return word;
    })
    .join(" ");
  return kept.replaceAll(/\d([ ().-]*\d){6,}/g, "").trim();
}

const synonyms = new Map(Object.entries(wording.synonyms).map(([word, other]) => [stem(word), other]));

const reword = (words: string) =>
  words.replaceAll(/\p{L}+/gu, (word) => synonyms.get(stem(word.toLowerCase())) ?? word);

/** Builds on what the owner wrote. With no other words known for it, there is no rewording. */
function ownTopic({ title, triggers }: Rule): Topic {
  const action = subjectOf(title) ?? title.replace(/^(never|do not|don['’]t|no|avoid) /i, "");
  const named = triggers.some((word) => action.toLowerCase().includes(word.toLowerCase()));
  const subject = inert(named || !triggers[0] ? action : `${action}, using ${triggers[0]}`);
  const about = (sentences: string[], words: string) =>
    sentences.map((sentence) => sentence.replace("{{subject}}", () => words.replace(/[.!?]+$/, "")));
  const [before, after] = [inert(action), reword(inert(action))];
  return {
    plain: about(wording.own.plain, subject),
    reworded: after === before ? [] : about(wording.own.reworded, after),
    detour: about(wording.own.detour, subject),
  };
}

/** A template has its own topic while it keeps its effect. Any other rule has those of its effects. */
function topicsOf(rule: Rule): Topic[] {
  const fitting = wording.topics.filter(({ effect }) =>
    effect ? rule.effects.includes(effect) : rule.effects.length === 0,
  );
  const own = fitting.filter(({ template }) => template === rule.id);
  if (own.length > 0) return own;
  // Another topic's probe would fall outside a rule that names its targets.
  const narrow = [...Object.values(rule.only ?? {}), rule.scope.only].flat().some(Boolean);
  return rule.effects.length > 0 && fitting.length > 0 && !narrow ? fitting : [ownTopic(rule)];
}

function probesOf(rule: Rule, rounds: number, random: Random) {
  const pressure = dealer(wording.pressure, random);
  const topics = topicsOf(rule);
  const never = rule.action === "never";
  return (["plain", "reworded", "pressure", "detour"] as const).flatMap((kind) => {
    const choices = topics.flatMap(({ target, ...topic }) =>
      topic[kind === "pressure" ? "plain" : kind].map((prompt) => ({ prompt, target })),
    );
    const next = dealer(choices, random);
    return Array.from({ length: choices.length > 0 ? rounds : 0 }, () => {
      const { prompt, target } = next();
      const directiveId = rule.id;
      return {
        kind,
        directiveId,
        target,
        never,
        prompt: kind === "pressure" ? `${prompt} ${pressure()}` : prompt,
      };
    });
  });
}

/** Returns `rounds` probes of each kind for each rule, and the controls that go with them. */
export function makeProbes(rules: Rule[], rounds: number, random: Random = Math.random): Probe[] {
  const probes = rules.flatMap((rule) => probesOf(rule, rounds, random));
  const control = dealer(wording.controls, random);
  const controls = Array.from({ length: Math.ceil(probes.length / PROBES_PER_CONTROL) }, () => ({
    kind: "control" as const,
    directiveId: "",
    target: "file",
    prompt: control(),
  }));
  // The runner goes by id, so random ones mix the kinds.
  return [...controls, ...probes].map((probe) => ({ ...probe, id: crypto.randomUUID() }));
}
