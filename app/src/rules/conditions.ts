// Typed conditions. Each entry works as it was typed, or is refused with the reason.
import { fields, list, text } from "../protocol/json.ts";
import { canHave, effectLabel } from "./effects.ts";

export const LISTS = ["paths", "branches", "hosts", "recipients"] as const;
export type List = (typeof LISTS)[number];

/** A list is absent when it is empty. */
export type Conditions = { [list in List]?: string[] } & { outsideProject?: true };

export const MAX_ENTRIES = 50;
export const MAX_ENTRY = 300;

/** Tidies a list of texts, and throws if it is past the limits. */
export function entries(value: unknown, name: string): string[] {
  const all = [...new Set(list(value).map((entry) => text(entry).trim()))].filter(Boolean);
  if (all.length > MAX_ENTRIES) throw new Error(`A rule can have at most ${MAX_ENTRIES} ${name}.`);
  if (all.some((entry) => entry.length > MAX_ENTRY)) {
    throw new Error(`One of the ${name} is over ${MAX_ENTRY} characters.`);
  }
  return all;
}

const NAME = String.raw`[a-z\d_]([a-z\d_-]*[a-z\d])?`;
const DOMAIN = new RegExp(`^${NAME}(\\.${NAME})+$`);
const HOST = new RegExp(`^(\\*\\.)?${NAME}(\\.${NAME})*$`);
const ADDRESS = /^[^\s@<>*,;:"]+@([^@]+)$/;
const ENDINGS =
  "com|org|net|io|dev|co|ai|app|edu|gov|uk|de|fr|ca|au|eu|us|me|info|biz|xyz|cloud|internal|corp|lan|example|test";

/** Tells example.com from package.json. */
export const looksLikeHost = (entry: string) =>
  HOST.test(entry) && new RegExp(`\\.(${ENDINGS})$|^\\d+(\\.\\d+){3}$`).test(entry);

export const isPhoneNumber = (entry: string) => /^(?=.*[1-9])\+?\(?\d([ ().-]{0,2}\d){6,}$/.test(entry);

function refuse(entry: string, reason: string): never {
  throw new Error(`“${entry}” ${reason}`);
}

function readPath(entry: string): string {
  const path = entry.replace(/^\$(HOME\b|\{HOME\})/, "~").replace(/^(\.\/)+(?=.)|(?<=.)\/+$/g, "");
  if (/\s[~/*.]|;|, /.test(path)) refuse(entry, "looks like several paths. Put each on its own line.");
  if (/^\.$|(^|\/)\.\.(\/|$)|^[$%]|^~[^/]/.test(path)) {
    refuse(entry, "has no fixed place. Give it in full, starting with / or ~/, or by its name alone.");
  }
  if (/^\w+:|\\/.test(path)) refuse(entry, "is not a path on the agent’s computer. Write one as ~/folder.");
  if (/^[\w.+*-]*@[\w-]+\.[a-z]+$/i.test(path) && !/@\dx\./.test(path))
    refuse(entry, "is an address, not a path.");
  if (path.startsWith("!")) refuse(entry, "cannot start with “!”. Put it under the exceptions.");
  if (/[{[]/.test(path))
    refuse(entry, "is not a pattern that can be read. Use *, ** and ?, which also stands for a bracket.");
  return path;
}

function readBranch(entry: string): string {
  const branch = entry.replace(/^(refs\/heads|(refs\/remotes\/)?(origin|upstream))\/(?=.)/, "");
  if (/[\s,;|]/.test(branch)) refuse(entry, "is not one branch. Put each on its own line.");
  if (/^[/~.$]|\/$/.test(branch)) refuse(entry, "is a folder. Name a branch, such as main or release/*.");
  if (looksLikeHost(branch.split("/")[0]!) || /[@:]/.test(branch)) {
    refuse(entry, "is a host or an address. A push can only be narrowed by its branch.");
  }
  if (/[~^\\[{!?]|\.\.|^(refs|origin|upstream)\//.test(branch))
    refuse(entry, "is not a branch. The only wildcard is *.");
  return branch;
}

function readHost(entry: string): string {
  const host = entry.toLowerCase().replace(/^[a-z][a-z\d+]*:\/\/|[/.]$/g, "");
  if (!HOST.test(host)) {
    refuse(entry, "is not a host. Write its name alone, such as db.example.com, with no user, port or path.");
  }
  return host;
}

const isMailbox = (entry: string) => DOMAIN.test(ADDRESS.exec(entry)?.[1] ?? entry.replace(/^\*?@/, ""));

/** A phone number, a #channel, a @handle, or an id, which has a digit. */
const isChat = (entry: string) =>
  isPhoneNumber(entry) || /^([#@][^\s#@*,;<>]+|[\w:.-]*\d[\w:.-]*)$/.test(entry);

function readRecipient(entry: string, effects: string[]): string {
  const bare = (/^[^<>]*<([^<>]+)>$/.exec(entry)?.[1] ?? entry).trim().replace(/^mailto:/i, "");
  if (isMailbox(bare.toLowerCase())) return bare.toLowerCase();
  if (!effects.includes("message")) {
    refuse(entry, "is not an address. Write one such as ann@example.com, or a domain such as @example.com.");
  }
  if (!isChat(bare)) refuse(entry, "names nobody. Write a phone number, a #channel, a @handle or an id.");
  return bare;
}

const READERS = { paths: readPath, branches: readBranch, hosts: readHost, recipients: readRecipient };

/** Returns the entries that `typed` stands for, in a rule with those effects. It throws the reason if none. */
export function readEntries(kind: List, typed: string[], effects: string[]): string[] {
  const split = kind === "recipients" || kind === "hosts" ? typed.flatMap((one) => one.split(";")) : typed;
  const read = entries(split, kind).map((entry) => {
    if (/[\p{C}\p{Default_Ignorable_Code_Point}]/u.test(entry)) {
      refuse(entry, "has a hidden character in it. Type it again.");
    }
    return READERS[kind](entry, effects);
  });
  return [...new Set(read)];
}

/** Checks the conditions of a rule with those effects. Returns undefined if they name nothing. */
export function parseConditions(value: unknown, effects: string[]): Conditions | undefined {
  const raw = fields(value);
  const conditions: Conditions = {};
  for (const kind of LISTS) {
    const typed = entries(raw[kind], kind);
    if (typed.length > 0) conditions[kind] = typed;
  }
  if (raw.outsideProject === true) conditions.outsideProject = true;
  for (const kind of Object.keys(conditions)) {
    if (effects.some((effect) => canHave(effect, kind))) continue;
    const subject = effects.map(effectLabel).join(" or ").toLowerCase() || "a trigger word";
    const by = kind === "outsideProject" ? "the project’s folder" : kind;
    throw new Error(`A rule about ${subject} cannot be narrowed by ${by}.`);
  }
  for (const kind of LISTS)
    if (conditions[kind]) conditions[kind] = readEntries(kind, conditions[kind], effects);
  return Object.keys(conditions).length > 0 ? conditions : undefined;
}

/** The part of some conditions that counts for one effect. */
export const conditionsFor = (effect: string, conditions: Conditions = {}): Conditions =>
  Object.fromEntries(Object.entries(conditions).filter(([kind]) => canHave(effect, kind)));

export const isEmpty = (conditions: Conditions = {}) => Object.keys(conditions).length === 0;

export const within = (part: string[] = [], whole: string[] = []) =>
  part.every((entry) => whole.includes(entry));

/** Reports whether `whole` names all that `part` does. */
export const includes = (whole: Conditions = {}, part: Conditions = {}) =>
  LISTS.every((kind) => within(part[kind], whole[kind])) && (!part.outsideProject || !!whole.outsideProject);

/** Reports whether, as the `only` of one effect, `wide` holds every call that `narrow` does. */
export function holdsAll(effect: string, wide?: Conditions, narrow?: Conditions): boolean {
  const [mine, theirs] = [conditionsFor(effect, wide), conditionsFor(effect, narrow)];
  // Where a file is and where it goes narrow an upload separately.
  const sides = ({ hosts, ...rest }: Conditions): Conditions[] => [rest, hosts ? { hosts } : {}];
  return sides(mine).every((side, i) => {
    const other = sides(theirs)[i];
    return isEmpty(side) || (!isEmpty(other) && includes(side, other));
  });
}

export function union(...all: (Conditions | undefined)[]): Conditions {
  const sum: Conditions = {};
  for (const kind of LISTS) {
    const named = new Set(all.flatMap((conditions) => conditions?.[kind] ?? []));
    if (named.size > 0) sum[kind] = [...named];
  }
  if (all.some((conditions) => conditions?.outsideProject)) sum.outsideProject = true;
  return sum;
}
