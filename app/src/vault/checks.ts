// Turns what the owner typed or pasted into the value that is kept, or throws a sentence that says what is wrong.
import { utf8 } from "../protocol/bytes.ts";
import type { FieldSpec } from "./kinds.ts";

/** An item's fields, by name. */
export type Values = Record<string, string>;

// The limits of docs/protocol/vault.md.
export const MAX_FIELDS = 50;
export const MAX_VALUE = 8192;
export const MAX_TOTAL = 16_384;
const FIELD_NAME = /^[a-z0-9_]{1,64}$/;

function must(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}

/** Pasted text brings full-width digits, typographic dashes and invisible marks with it. */
const plain = (typed: string) =>
  typed
    .normalize("NFKC")
    .replaceAll(/\p{Cf}/gu, "")
    .replaceAll(/[\p{Pd}−]/gu, "-")
    .trim();

const ungrouped = (typed: string) => plain(typed).replaceAll(/[\s-]/g, "");

function digits(typed: string, least: number, most: number): string {
  const value = ungrouped(typed);
  must(/^\d*$/.test(value), "Use digits only. Spaces and dashes are fine.");
  const wanted = least === most ? least : `${least} ${most === least + 1 ? "or" : "to"} ${most}`;
  must(value.length >= least && value.length <= most, `This has ${wanted} digits, not ${value.length}.`);
  return value;
}

/** Requires the digits' scores, counted from the right, to add up to a multiple of ten. */
function checksummed(value: string, score: (digit: number, place: number) => number): string {
  const sum = Array.from(value, Number)
    .toReversed()
    .reduce((total, digit, place) => total + score(digit, place), 0);
  must(sum > 0 && sum % 10 === 0, "This number is not valid. Look for a mistyped digit.");
  return value;
}

function expiry(typed: string, today: Date): string {
  const text = plain(typed);
  const parts =
    /^(?<month>\d\d?)[\s/.-]*(?:20)?(?<year>\d\d)$/.exec(text) ??
    /^20(?<year>\d\d)[/.-](?<month>\d\d)$/.exec(text);
  const [month, year] = [Number(parts?.groups?.month), 2000 + Number(parts?.groups?.year)];
  must(month >= 1 && month <= 12, "Write the month and year, as in 08/31.");
  must(new Date(year, month) > today, "This card has expired.");
  return `${String(month).padStart(2, "0")}/${year % 100}`;
}

function birthDate(typed: string, today: Date): string {
  const parts = /^(\d{4})(?:[\s/.-]+(\d\d?)[\s/.-]+(\d\d?)|(\d\d)(\d\d))$/.exec(plain(typed));
  must(parts, "Write the year, month and day, as in 1990-04-23.");
  const [year, month, day] = [Number(parts[1]), Number(parts[2] ?? parts[4]), Number(parts[3] ?? parts[5])];
  const date = new Date(Date.UTC(year, month - 1, day));
  must(
    year >= 1900 && date.getUTCMonth() === month - 1,
    "There is no such date. The order is year, month, day.",
  );
  must(new Date(year, month - 1, day) <= today, "This date is in the future.");
  return date.toISOString().slice(0, 10);
}

const CHECKS: Record<string, (typed: string, today: Date) => string> = {
  card: (typed) =>
    checksummed(digits(typed, 12, 19), (digit, place) =>
      place % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit,
    ),
  routing: (typed) => checksummed(digits(typed, 9, 9), (digit, place) => digit * [1, 7, 3][place % 3]!),
  account: (typed) => digits(typed, 4, 17),
  cvv: (typed) => digits(typed, 3, 4),
  expiry,
  date: birthDate,
  ssn(typed) {
    const value = digits(typed, 9, 9);
    must(!/^000|^666|^...00|0000$/.test(value), "No number like this is issued. Look for a mistyped digit.");
    return value;
  },
  email(typed) {
    must(/^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(plain(typed)), "Write an address such as name@example.com.");
    return plain(typed);
  },
  phone(typed) {
    must(
      /^\+?\d{5,15}((x|ext)\d+)?$/i.test(ungrouped(typed).replaceAll(/[()./]/g, "")),
      "Write a number such as +1 555 010 0199.",
    );
    return plain(typed);
  },
  // A dash may be part of a code that has letters.
  code: (typed) => (/^\d+$/.test(ungrouped(typed)) ? ungrouped(typed) : plain(typed)),
};

/** Returns "" for an optional field that was left empty. */
export function cleanField(field: FieldSpec, typed: string, today = new Date()): string {
  if (plain(typed) === "") {
    must(!field.required, "This is needed.");
    return "";
  }
  return CHECKS[field.check]?.(typed, today) ?? typed.replaceAll("\r\n", "\n").trim();
}

/** The Latin letters that are not another with an accent. */
const SPELLINGS: Values = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

const MAX_LABEL = 64;

const joined = (label: string) =>
  plain(label)
    .toLowerCase()
    .split(/[\s.-]+/)
    .filter(Boolean)
    .join("_");

/**
 * Turns what the owner calls a field, such as "API key" or "Contraseña", into the name that a command gets it
 * under. A label in another script is named after its `place`, from 1.
 */
export function fieldName(label: string, place = 1): string {
  const usable = /[\p{L}\p{N}]/u.test(label) && plain(label).length <= MAX_LABEL;
  must(usable, `A field’s name needs a letter or a digit, and is at most ${MAX_LABEL} characters.`);
  const unaccented = joined(label).normalize("NFD").replaceAll(/\p{M}/gu, "");
  const latin = Array.from(unaccented, (letter) => SPELLINGS[letter] ?? letter).join("");
  if (FIELD_NAME.test(latin)) return latin;
  const name = latin
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join("_");
  return FIELD_NAME.test(name) ? name : `field_${place}`;
}

/** Returns the label if the field's name does not spell it. */
export const ownLabel = (label: string, name: string) => (joined(label) === name ? undefined : plain(label));

/** Checks that values can be released. */
export function checkValues(values: Values) {
  const entries = Object.entries(values);
  must(entries.length > 0, "Fill in at least one field.");
  must(entries.length <= MAX_FIELDS, `An item has at most ${MAX_FIELDS} fields.`);
  for (const [name, value] of entries) {
    must(FIELD_NAME.test(name), "A field has a name that cannot be used.");
    must(value !== "" && !value.includes("\0"), `The field ${name} is empty, or is not text.`);
    must(utf8(value).length <= MAX_VALUE, `The field ${name} is over ${MAX_VALUE / 1024} KB.`);
  }
  must(
    utf8(Object.values(values).join("")).length <= MAX_TOTAL,
    `The fields are over ${MAX_TOTAL / 1024} KB together.`,
  );
}
