// Patterns over words. A pattern is a regular expression in which
//   a lower-case word matches any form of that word, and _ matches any one word;
//   PATHS, BRANCHES, HOSTS, RECIPIENTS, COMMANDS and AMOUNTS match a word that names those;
//   $name stands for another pattern, and [ ] marks a part to be handed back.
import { type Kind, stem, type Word } from "./words.ts";

export interface Match {
  /** How many words it took, from the first. */
  length: number;
  /** The words between each [ and ]. */
  parts: Word[][];
  /** The words that were taken as names, each with the kind that it was taken for. */
  names: [Kind, Word][];
}

export interface Pattern {
  /** Matches all of the words. */
  whole(words: Word[]): Match | undefined;
  /** Matches some words at the start. */
  start(words: Word[]): Match | undefined;
}

// A word is matched as two characters: one for its stem, and one with a bit for each kind that it can name.
const KINDS: Kind[] = ["paths", "branches", "hosts", "recipients", "commands", "amounts"];
const FIRST_MASK = 0x100;
const FIRST_STEM = 0x200;
const letters = new Map<string, string>();

function letterOf(known: string): string {
  if (!letters.has(known)) letters.set(known, String.fromCharCode(FIRST_STEM + letters.size));
  return letters.get(known)!;
}

const maskOf = ({ names }: Word) =>
  KINDS.reduce((mask, kind, bit) => (names[kind] ? mask | (1 << bit) : mask), 0);

const encode = (words: Word[]) =>
  words
    .map((word) => (letters.get(word.stem) ?? "-") + String.fromCharCode(FIRST_MASK + maskOf(word)))
    .join("");

function masksWith(kind: Kind): string {
  const all = Array.from({ length: 1 << KINDS.length }, (_, mask) => mask);
  return String.fromCharCode(
    ...all.filter((mask) => mask & (1 << KINDS.indexOf(kind))).map((mask) => FIRST_MASK + mask),
  );
}

const vocabulary = new Set<string>();

/** Reports whether any pattern has a word with that stem. */
export const isInGrammar = (known: string) => vocabulary.has(known);

/** Returns a function that compiles patterns which may use the given phrases. */
export function grammar(phrases: Record<string, string>): (source: string) => Pattern {
  const expand = (source: string): string =>
    source.replaceAll(/\$(\w+)/g, (_, name: string) => `(${expand(phrases[name]!)})`);

  return (source) => {
    const expanded = expand(source);
    const known = new Set([...new Set(expanded.match(/[a-z]+/g))].map(stem));
    for (const word of known) vocabulary.add(word);
    const mightTake = (word: Word) =>
      known.has(word.stem) || expanded.includes("_") || Object.keys(word.names).length > 0;
    const [whole, start] = [matcher(expanded, "$"), matcher(expanded, "")];
    // Most patterns lack one of the words, and so are never compiled.
    return {
      whole: (words) => (words.every(mightTake) ? whole(words) : undefined),
      start: (words) => (words.slice(0, 1).every(mightTake) ? start(words) : undefined),
    };
  };
}

type Group = Kind | "part";

function compile(source: string, end: string) {
  const groups: Group[] = [];
  const body = source.replaceAll(/[a-z]+|[A-Z]+|\((?!\?)|[_[\]\s]/g, (token) => {
    if (token === "(") return "(?:";
    if (token === "]") return ")";
    if (token === "_") return "(?:..)";
    if (/[a-z]/.test(token)) return `(?:${letterOf(stem(token))}.)`;
    if (/\s/.test(token)) return "";
    const kind = token === "[" ? "part" : (token.toLowerCase() as Kind);
    groups.push(kind);
    return kind === "part" ? "(" : `(.[${masksWith(kind)}])`;
  });
  // A choice between single words compiles much faster as a class.
  const tight = body.replaceAll(
    /(?<=\(\?:|\|)(?:\(\?:[^.]\.\)\|)+\(\?:[^.]\.\)(?=[|)])/g,
    (run) => `[${run.replaceAll(/[(?:.)|]/g, "")}].`,
  );
  return { groups, expression: new RegExp(`^(?:${tight})${end}`, "d") };
}

function matcher(source: string, end: string) {
  let compiled: ReturnType<typeof compile> | undefined;
  return (words: Word[]) => {
    compiled ??= compile(source, end);
    return matchOf(compiled.expression.exec(encode(words)), words, compiled.groups);
  };
}

function matchOf(found: RegExpExecArray | null, words: Word[], groups: Group[]): Match | undefined {
  if (!found) return;
  const wordAt = (offset: number) => offset / 2;
  const match: Match = { length: wordAt(found[0].length), parts: [], names: [] };
  groups.forEach((kind, i) => {
    const [from, to] = found.indices![i + 1] ?? [0, 0];
    const taken = words.slice(wordAt(from), wordAt(to));
    if (kind === "part") match.parts.push(taken);
    else if (taken[0]) match.names.push([kind, taken[0]]);
  });
  return match;
}

/** Goes through the words, and lets `change` replace any run that starts at each. It returns how many it took. */
export function rewrite(
  words: Word[],
  change: (rest: Word[], before: Word[]) => [number, Word[]] | undefined,
) {
  const done: Word[] = [];
  for (let at = 0; at < words.length;) {
    const [taken, put] = change(words.slice(at), done) ?? [1, [words[at]!]];
    done.push(...put);
    at += taken;
  }
  return done;
}
