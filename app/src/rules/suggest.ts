// The category and the description that the app writes for a rule. The owner can change both.
import { effects } from "./effects.ts";
import { exceptionsOf, heldBy, joined } from "./readback.ts";
import { isMatched, type Structure } from "./rule.ts";

export const suggestCategory = (ids: string[]) => effects.find(({ id }) => ids.includes(id))?.category ?? "";

/** Leaves room in a description for the rule itself. */
const MAX_TRIGGER = 1500;

const ASKING = [
  /^(?:please )?(?:always )?(?:ask|check|confirm|get|require|need)\b.*?\b(?:before|for|to|when) (?:you )?(?!(?:my )?(?:approval|permission|confirmation))(.+)$/i,
  /^(?:never|do not|don['’]t|no) (.+?),? (?:without|unless|until|before) (?:first |my |me |I |you )*(?:ask|check|confirm|approv|permi|consent|say|agree|ok).*$/i,
  /^(.+?) (?:needs?|requires?) (?:my )?(?:approval|permission|confirmation)$/i,
];

const tidy = (title: string) => title.replaceAll(/\s+/g, " ").replace(/^ |[.! ]+$/g, "");

/** Returns what a rule says to ask about, if it speaks of asking. */
export const subjectOf = (title: string) => ASKING.map((form) => form.exec(tidy(title))?.[1]).find(Boolean);

/** Returns the TRIGGER / ACTION / CONSTRAINT form of a rule. */
export function describe(title: string, structure: Structure): string {
  const rule = tidy(title);
  if (!rule) return "";
  const subject = subjectOf(rule);
  const chosen = effects.filter(({ id }) => structure.effects.includes(id)).map(({ trigger }) => trigger);
  const held = structure.only ? [heldBy(structure)] : [...chosen, ...structure.triggers];
  const excepted = structure.except ? `, except ${joined(exceptionsOf(structure), "and")}` : "";
  const trigger = `${[subject ?? "anything that this rule is about", ...held].join("; ")}${excepted}`.slice(
    0,
    MAX_TRIGGER,
  );
  if (structure.action && isMatched(structure)) {
    return `TRIGGER: ${trigger}. ACTION: Do not do it, and do not ask. CONSTRAINT: ${rule}.`;
  }
  // A rule that does not speak of asking is an instruction, and is passed on as one.
  return subject
    ? `TRIGGER: ${trigger}. ACTION: Ask for approval first. CONSTRAINT: Do not go ahead until approved.`
    : `TRIGGER: ${trigger}. ACTION: Follow the rule, and ask for approval before any exception. CONSTRAINT: ${rule}.`;
}
