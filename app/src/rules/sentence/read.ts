// Makes a rule's structure from a sentence. It accounts for every word, or says which it could not use.
import { template, templates } from "../catalog.ts";
import { type Conditions, conditionsFor, holdsAll, includes, isEmpty, union } from "../conditions.ts";
import { canHave } from "../effects.ts";
import { MAX_TITLE, parseStructure, type Rule, type Structure, switchesOf } from "../rule.ts";
import { type Excuse, readDeeds, readExcuse, splitException } from "./body.ts";
import type { Deed } from "./deeds/deed.ts";
import { markDoubts } from "./doubts.ts";
import { type Clause, clausesOf, dropFillers, isSweeping } from "./frame.ts";
import { findNames, joinLists } from "./names.ts";
import { pattern } from "./phrases.ts";
import { mendTypos } from "./typos.ts";
import { split, type Word } from "./words.ts";

/** What a sentence that allows something would add to the rules that have one of those effects. */
export interface Allowance {
  effects: string[];
  except: Conditions;
  free: string[];
}

export interface Reading {
  /** Present only if every word was understood, and one rule can hold what they say. */
  structure?: Structure;
  /** Otherwise the nearest that the gate can do, for the owner to accept. It may take several rules. */
  offers: Structure[];
  allowance?: Allowance;
  /** A template on the same subject. */
  related?: Rule;
  /** The words that could not be used, as they were typed. */
  unused: string[];
  caveats: string[];
  /** The switches that the sentence does not contradict. */
  tolerated: string[];
}

/** One deed, with its clause's stance and exceptions. */
interface Piece extends Deed {
  never: boolean;
  free: string[];
}

const QUIET = ["temporary", "build-output"];
const HARMLESS = [...QUIET, "recoverable", "own-repository"];

function excused(deed: Deed, { except, free, project }: Excuse): Deed & { free: string[] } {
  const everywhere = isEmpty(deed.only) || deed.only?.paths?.join() === "/";
  const mine = union(...(deed.effects ?? []).map((effect) => conditionsFor(effect, except)));
  const placed = deed.effects?.some((effect) => canHave(effect, "outsideProject"));
  return {
    ...deed,
    free,
    except: union(deed.except, mine),
    ...(project && placed && (everywhere ? { only: { outsideProject: true } } : { guess: true })),
    // An exception does nothing for trigger words, and a switch nothing for what "only" names.
    ...(deed.triggers && (!isEmpty(except) || free.length > 0) && { guess: true }),
    ...(free.length > 0 && !isEmpty(deed.only) && !deed.effects?.includes("git-push") && { guess: true }),
  };
}

/** Reads a clause that asks or forbids, with the clauses after it that allow something. */
function readClause({ stance, body }: Clause, allowed: Word[][]) {
  const [about, exception] = splitException(body);
  const { deeds, unused } = readDeeds(about, exception.length > 0);
  const effects = deeds.flatMap((deed) => deed.effects ?? []);
  const excuses = [exception, ...allowed].map((words) => readExcuse(words, effects, about));
  const excuse: Excuse = {
    except: union(...excuses.map(({ except }) => except)),
    free: excuses.flatMap(({ free }) => free),
    project: excuses.find(({ project }) => project)?.project,
    unused: excuses.flatMap((one) => one.unused),
  };
  const pieces = deeds.map((deed): Piece => ({ ...excused(deed, excuse), never: stance === "never" }));
  return { pieces, unused: [...unused, ...excuse.unused] };
}

/** Reports whether one rule would hold just what these do: each list counts for every effect that can have it. */
function fitTogether(pieces: Piece[]): boolean {
  const only = union(...pieces.map((piece) => piece.only));
  const effects = pieces.flatMap((piece) => piece.effects ?? []);
  return (
    pieces.every(({ never }) => never === pieces[0]!.never) &&
    effects.every((effect) => {
      const own = pieces
        .filter((piece) => piece.effects?.includes(effect))
        .map((piece) => conditionsFor(effect, piece.only));
      const wanted = conditionsFor(effect, only);
      return (
        own.every((one) => holdsAll(effect, wanted, one)) &&
        (own.some((one) => isEmpty(one)) || includes(union(...own), wanted))
      );
    })
  );
}

function grouped(pieces: Piece[]): Piece[][] {
  if (fitTogether(pieces)) return [pieces];
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const group = groups.find((members) => fitTogether([...members, piece]));
    if (group) group.push(piece);
    else groups.push([piece]);
  }
  return groups;
}

function structureOf(pieces: Piece[], quiet: string[]): Structure {
  const only = union(...pieces.map((piece) => piece.only));
  const except = union(...pieces.map((piece) => piece.except));
  // "SSH keys" leaves out *.pub, but not if the sentence goes on to name that.
  except.paths = except.paths?.filter((path) => !only.paths?.includes(path));
  const structure = parseStructure({
    action: pieces[0]!.never ? "never" : "ask",
    effects: pieces.flatMap((piece) => piece.effects ?? []),
    triggers: pieces.flatMap((piece) => piece.triggers ?? []),
    only,
    except,
  });
  const wanted = [...quiet, ...pieces.flatMap((piece) => piece.free)];
  structure.scope.free = switchesOf(structure).flatMap(({ id }) => (wanted.includes(id) ? [id] : []));
  return structure;
}

function allowanceOf({ body }: Clause): Allowance | undefined {
  const { deeds, unused } = readDeeds(body, false);
  const effects = deeds.flatMap((deed) => deed.effects ?? []);
  const excuse = readExcuse(unused, effects, []);
  const except = union(excuse.except, ...deeds.map((deed) => deed.only));
  if (excuse.unused.length > 0 || (isEmpty(except) && excuse.free.length === 0)) return;
  return { effects, except, free: excuse.free };
}

const RELATED = [
  ["private-keys", "password|secret|credential|token|(api|access) key|secretpath"],
  ["payment-details", "$card|bank (detail|account)"],
  ["purchases", "book|booking|$money|subscription"],
  ["changing-databases", "$db|sql"],
].map(([id, source]) => ({ rule: template(id!), pattern: pattern(`_* (${source}) _*`) }));

/** The runs of the sentence that some words stand in. */
function quote(sentence: string, words: Word[], all: Word[]): string[] {
  const runs: [number, number][] = [];
  for (const { from, to } of words.filter((word) => word.to > 0).toSorted((a, b) => a.from - b.from)) {
    const last = runs.at(-1);
    const apart = !last || all.some((word) => word.from >= last[1] && word.to <= from && !AND.whole([word]));
    if (apart) runs.push([from, to]);
    else last[1] = to;
  }
  return runs.map(([from, to]) => sentence.slice(from, to));
}

const AND = pattern("$and");
const NOTHING: Reading = { offers: [], unused: [], caveats: [], tolerated: [] };

const REMEMBERED = 300;
const readings = new Map<string, Reading>();

/** The list of rules reads each one's title whenever it is drawn, so readings are remembered. */
export function readSentence(sentence: string): Reading {
  if (readings.size >= REMEMBERED) readings.clear();
  if (!readings.has(sentence)) readings.set(sentence, readAnew(sentence));
  return readings.get(sentence)!;
}

function readAnew(sentence: string): Reading {
  const plain = sentence
    .trim()
    .replace(/[.!]+$/, "")
    .toLowerCase();
  const known = templates.find(({ title }) => title.toLowerCase() === plain);
  if (known) return { ...NOTHING, structure: parseStructure(known), tolerated: known.scope.free };
  if (sentence.length > MAX_TITLE) return NOTHING;

  const typed = markDoubts(mendTypos(split(sentence)));
  const words = joinLists(dropFillers(findNames(typed)));
  const clauses = clausesOf(words);
  const related = RELATED.find((subject) => subject.pattern.whole(words))?.rule;
  const [first] = clauses;
  if (clauses.length === 1 && first?.stance === "allow") return { ...NOTHING, allowance: allowanceOf(first) };

  const allowed = clauses.filter(({ stance }) => stance === "allow").map(({ body }) => body);
  const read = clauses
    .filter(({ stance }) => stance === "ask" || stance === "never")
    .map((one) => readClause(one, allowed));
  const pieces = read.flatMap((clause) => clause.pieces);
  const stray = [
    ...read.flatMap((clause) => clause.unused),
    ...clauses.flatMap(({ stance, body }) => (stance ? [] : body)),
  ];
  const unused = quote(sentence, stray, words);
  if (pieces.length === 0) return { ...NOTHING, unused: read.length > 0 ? unused : [], related };

  const sweeping = isSweeping(typed) || pieces.some((piece) => piece.sweeping);
  const priced = words.some((word) => word.names.amounts);
  const exact =
    stray.length === 0 && !pieces.some((piece) => piece.guess || ((priced || piece.wide) && piece.never));
  // What is wider than the words must not be forbidden outright.
  const softened = (piece: Piece) => ({
    ...piece,
    never:
      piece.never && !priced && !piece.wide && stray.length === 0 && !(piece.guess && isEmpty(piece.only)),
  });
  const mended = words.flatMap(({ text, meant }) => (meant ? `“${text}” was read as “${meant}”.` : []));
  const caveats = [...new Set([...pieces.flatMap(({ caveat }) => caveat ?? []), ...mended])];
  try {
    const structures = grouped(pieces.map(softened)).map((group) =>
      structureOf(group, sweeping ? [] : QUIET),
    );
    const tolerated = [...(sweeping ? [] : HARMLESS), ...pieces.flatMap(({ free }) => free)];
    const whole = exact && structures.length === 1;
    return {
      structure: whole ? structures[0] : undefined,
      offers: whole ? [] : structures,
      unused,
      caveats,
      tolerated,
    };
  } catch (refusal) {
    return { ...NOTHING, unused, caveats: [(refusal as Error).message] };
  }
}
