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

const encode = (words: Word[]) =>
  words.map((word) => `${word.stem}:${Object.keys(word.names).join()} `).join("");

/** Returns a function that compiles patterns which may use the given phrases. */
export function grammar(phrases: Record<string, string>): (source: string) => Pattern {
  const expand = (source: string): string =>
    source.replaceAll(/\$(\w+)/g, (_, name: string) => `(${expand(phrases[name]!)})`);

  return (source) => {
    const expanded = expand(source);
    const known = new Set([...new Set(expanded.match(/[a-z]+/g))].map(stem));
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
    if (token === "_") return String.raw`(?:\S+ )`;
    if (/[a-z]/.test(token)) return String.raw`(?:${stem(token)}:\S* )`;
    if (/\s/.test(token)) return "";
    const kind = token === "[" ? "part" : (token.toLowerCase() as Kind);
    groups.push(kind);
    return kind === "part" ? "(" : String.raw`([a-z]*:[a-z,]*${kind}\S* )`;
  });
  return { groups, expression: new RegExp(`^(?:${body})${end}`, "d") };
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
  const wordAt = (offset: number) => found.input.slice(0, offset).split(" ").length - 1;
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
