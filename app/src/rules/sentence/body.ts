// Reads what a clause is about: one or more deeds, and the exceptions to them.
import { type Conditions, conditionsFor, LISTS, union } from "../conditions.ts";
import { canHave } from "../effects.ts";
import { DEEDS } from "./deeds/all.ts";
import { deedOfCommand } from "./deeds/commands.ts";
import type { Deed } from "./deeds/deed.ts";
import { GUESSED } from "./names.ts";
import type { Match } from "./pattern.ts";
import { pattern } from "./phrases.ts";
import { implied, type Word } from "./words.ts";

export interface Body {
  deeds: Deed[];
  /** The words that nothing accounts for. */
  unused: Word[];
}

function reaching({ effects = [] }: Deed, hosts: string[]): Deed {
  const only = union(...effects.map((effect) => conditionsFor(effect, { hosts, recipients: hosts })));
  return { effects, only, triggers: hosts, caveat: "It holds every command and fetch that names the host." };
}

/** Fills in a deed with the names that its pattern took. */
function deedsOf(deed: Deed, { names }: Match): Deed[] {
  const commands = names.flatMap(([kind, word]) => (kind === "commands" ? word.names.commands! : []));
  if (!deed.effects && !deed.triggers) return commands.map((command) => deedOfCommand(command, deed));
  const targets = names.flatMap(([kind, word]) =>
    LISTS.some((list) => list === kind) ? [{ [kind]: word.names[kind] }] : [],
  );
  const only = union(deed.only, ...targets);
  const unsure = names.some(([kind, word]) => word.stem === GUESSED || word.doubtful?.includes(kind));
  if (deed.reaches) return [{ ...reaching(deed, only.hosts!), ...(unsure && { guess: true }) }];
  // To message someone who has an email address is, as a rule, to mail them.
  const mailed = deed.effects?.includes("message") && only.recipients?.some((entry) => /@.+\./.test(entry));
  return [
    {
      ...deed,
      ...(mailed && { effects: [...deed.effects!, "email"] }),
      only,
      except: union(deed.except, ...names.map(([, word]) => word.except)),
      ...(unsure && { guess: true }),
    },
  ];
}

const ANYWHERE = pattern("[_+] anywhere");

function deedsIn(words: Word[]): Deed[] | undefined {
  for (const { pattern: form, deed } of DEEDS) {
    const match = form.whole(words);
    // Quotes alone do not make a host of a word: "never use `any`".
    const vague = deed.reaches && match?.names.some(([, word]) => word.names.commands);
    if (match && !vague) return deedsOf(deed, match);
  }
  const shorter = ANYWHERE.whole(words)?.parts[0];
  return shorter && deedsIn(shorter);
}

const AND = pattern("$and");
const LEAD = pattern("_ (to|at|in|into|with|push|rid|out)?");
/** "Never force-push or push to main" would say nothing by its first verb, were that only about main. */
const STANDS_ALONE = pattern("$force");

/** Cuts at each "and", "or" and comma, but keeps together the longest runs that are one deed. */
function segmentsOf(words: Word[], fits: (words: Word[]) => boolean): Word[][] {
  const cuts = words.flatMap((_, at) =>
    AND.start(words.slice(at)) && !AND.whole(words.slice(at - 1, at)) ? [at] : [],
  );
  if (words.length === 0) return [];
  const end = [...cuts, words.length].findLast((at) => fits(words.slice(0, at))) ?? cuts[0] ?? words.length;
  const rest = words.slice(end);
  return [words.slice(0, end), ...segmentsOf(rest.slice(AND.start(rest)?.length), fits)].filter(
    ({ length }) => length,
  );
}

const formOf = ({ text }: Word) => /ing$|(?<!s)s$/i.exec(text)?.[0].toLowerCase() ?? "";

/** Each prefix of some words, the longest first. */
const prefixes = (words: Word[]) => words.map((_, i) => words.slice(0, words.length - i));

/** Something that people say about code, and that no tool call shows. */
const ABOUT_CODE = pattern(
  "_* (comment|line|function|import|test|todo|variable|type|word|message|feature|style|order|answer) _*",
);

/** The deed that some words start with. The rest of them may narrow it in a way that the gate cannot. */
function partly(words: Word[]): Body {
  for (const start of prefixes(words).slice(1)) {
    const deeds = deedsIn(start);
    const unused = words.slice(start.length);
    if (deeds && !ABOUT_CODE.whole(unused)) return { deeds, unused };
  }
  return { deeds: [], unused: words };
}

/**
 * Reads "read or edit .env and ~/.ssh": a verb alone takes the next one's object, and an object alone the verbs
 * before it. With `excepted`, a deed that would be about every file is allowed.
 */
export function readDeeds(words: Word[], excepted: boolean): Body {
  const read = (some: Word[]) =>
    deedsIn(some) ?? (excepted ? deedsIn([...some, implied("except")]) : undefined);
  const segments = segmentsOf(words, (some) => read(some) !== undefined);
  const body: Body = { deeds: [], unused: [] };
  /** The clauses whose verbs the next object would take. */
  let heads: Word[][] = [];
  let sharing = false;
  for (const [i, segment] of segments.entries()) {
    // The new object takes the place of the old: "send emails or messages" is not about "email messages".
    const inherited = heads.map((head) =>
      prefixes(head)
        .slice(1)
        .map((start) => read([...start, ...segment]))
        .find(Boolean),
    );
    // After "never read .env or", "emails" is a second thing to read, and not a verb.
    const first = segments[0]!;
    const parallel =
      i === 0 || first.length === 1 || formOf(first[0]!) === "s" || formOf(first[0]!) === formOf(segment[0]!);
    if (!sharing && heads.length > 0 && inherited.every(Boolean)) {
      // In "push changes or commit" the last word could be either, and so is both.
      const own = parallel && !segment[0]!.names.commands ? read(segment) : undefined;
      body.deeds.push(...inherited.flatMap((deeds) => deeds!), ...(own ?? []));
      continue;
    }
    const next = LEAD.whole(segment) ? segments.slice(i + 1).find((later) => !LEAD.whole(later)) : undefined;
    const verbs =
      next && !STANDS_ALONE.whole(segment) ? [1, 2].filter((n) => LEAD.whole(next.slice(0, n))) : [];
    const tails = verbs.map((length) => [...segment, ...next!.slice(length)]);
    const shared = tails.find((joined) => joined.length > segment.length && read(joined));
    const deeds = parallel ? read(shared ?? segment) : undefined;
    const found = deeds ? { deeds, unused: [] } : parallel ? partly(segment) : { deeds: [], unused: segment };
    body.deeds.push(...found.deeds);
    body.unused.push(...found.unused);
    heads = [...(sharing ? heads : []), shared ?? segment];
    sharing = shared !== undefined;
  }
  return body;
}

const EXCEPT = pattern(`[_+?] comma? (
  (except|unless|other than|apart from|aside from|but not?|excluding|besides|with exception) [_+] |
  (that be)? (outside|not (in|inside|under|at)) [(PATHS|RECIPIENTS|HOSTS) _*])`);

/** Splits a clause into what it is about, and what it leaves out. */
export function splitException(words: Word[]): [about: Word[], exception: Word[]] {
  const [about, ...exception] = EXCEPT.whole(words)?.parts ?? [words];
  return [about!, exception.flat()];
}

export interface Excuse {
  except: Conditions;
  free: string[];
  /** It leaves out the project, and so is about what lies outside. */
  project?: true;
  unused: Word[];
}

const lead =
  "(it|they|that|be|for|when|if|go|single|$file|$in|branch|people|$anyone|address|push|delete){0,6}";
const item = (source: string) => pattern(`${lead} (${source})`);

const EXCUSES = [
  ...LISTS.map((kind) => ({
    kind,
    pattern: item(`${kind.toUpperCase()} ($file|address|addresses|domain|channel)?`),
  })),
  { effect: "delete", free: "temporary", pattern: item("(temp|temporary|tmp|scratch) ($file|single)?") },
  {
    effect: "delete",
    free: "build-output",
    pattern: item("(build|compiled) (output|artifact|artefact|product|file)|build"),
  },
  {
    effect: "delete",
    free: "recoverable",
    pattern: item("(create|make|write) (it|them)? yourself?|own $file"),
  },
  { effect: "git-push", free: "side-branches", pattern: item("(own)? (feature|side|topic) branch") },
  { effect: "post", free: "own-repository", pattern: item("own ($pr|$project)") },
  { effect: "database", pattern: item("local (dev|development)? ($db|single)?|locally|localhost") },
  { kind: "outsideProject", pattern: item("$project") },
] as { kind?: string; effect?: string; free?: string; pattern: ReturnType<typeof pattern> }[];

const READING = pattern("$read (it|them|PATHS)?");

/** Reads the exceptions to a rule with those effects. They may repeat the words that it is `about`. */
export function readExcuse(words: Word[], effects: string[], about: Word[]): Excuse {
  const excuse: Excuse = { except: {}, free: [], unused: [] };
  const fitting = EXCUSES.filter(({ kind, effect }) =>
    effects.some((own) => (kind ? canHave(own, kind) : own === effect)),
  );
  const repeated = (word: Word) =>
    Object.keys(word.names).length === 0 && about.some(({ stem }) => stem === word.stem);
  for (const segment of segmentsOf(words, () => false)) {
    if (READING.whole(segment) && !effects.includes("read")) continue;
    const rest = segment.slice(
      Math.max(
        0,
        segment.findIndex((word) => !repeated(word)),
      ),
    );
    const found = fitting.find((one) => one.pattern.whole(rest));
    const [kind, word] = found?.pattern.whole(rest)!.names[0] ?? [];
    if (!found) excuse.unused.push(...segment);
    else if (found.free) excuse.free.push(found.free);
    else if (found.kind === "outsideProject") excuse.project = true;
    else if (kind) excuse.except = union(excuse.except, { [kind]: word!.names[kind] });
  }
  return excuse;
}
