// A deed is what the gate can hold of something that people say an agent might do.
import type { Conditions } from "../../conditions.ts";

export interface Deed {
  effects?: string[];
  triggers?: string[];
  /** Beside the names that the pattern took. */
  only?: Conditions;
  except?: Conditions;
  /** Where the gate holds more than the words say. */
  caveat?: string;
  /** The gate would hold something else than the words say, so the owner must agree to it. */
  guess?: true;
  /** The gate holds much more than the words say: enough to ask about, and too much to forbid unasked. */
  wide?: true;
  /** The hosts that it names are trigger words too, since any program might reach them. */
  reaches?: true;
  /** It leaves no room for the usual exceptions. */
  sweeping?: true;
}

/** A pattern, and the deed that it words. */
export type Wording = [string, Deed];

export const everyOne = (what: string) => `It cannot tell one from another, so this holds ${what}.`;
export const holds = (effects: string, more: Deed = {}): Deed => ({
  effects: effects.match(/\S+/g) ?? [],
  ...more,
});
export const guess = (effects: string, more: Deed = {}) => holds(effects, { ...more, guess: true });
export const wide = (effects: string, what: string) => holds(effects, { wide: true, caveat: everyOne(what) });
export const uses = (...triggers: string[]): Deed => ({ triggers });
