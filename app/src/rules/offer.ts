// The rules of an agent's own rules file, which it offers to move to the phone.
import type { Handler } from "../features/feature.ts";
import { fields, list } from "../protocol/json.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { addRules, MAX_RULES } from "./edit.ts";
import { listRules } from "./policy.ts";
import { loosens, MAX_TITLE, parseRule, type Rule, sameTitle } from "./rule.ts";

export interface Offer {
  version: 1;
  rules: Rule[];
  /** How many more the app could not read. They stay in the file. */
  unread: number;
}

const offers = records<Offer>("rules-offer");

export const getOffer = (tx: ReadTx, agentId: string) => offers.get(tx, agentId);

export const dropOffer = (tx: Tx, agentId: string) => offers.delete(tx, agentId);

/** The agent knows a moved rule by its id, so one that would lose it is of no use. */
function readOffered(value: unknown): Rule[] {
  try {
    const rule = parseRule({ ...fields(value), enabled: true, confirmed: false });
    return rule.id === fields(value).id ? [rule] : [];
  } catch {
    return [];
  }
}

export const receiveOffer: Handler = ({ agent, message }) => {
  const all = list(message.rules);
  const rules = all.slice(0, MAX_RULES).flatMap(readOffered);
  return async (tx) => {
    if (rules.length === 0) return dropOffer(tx, agent.id);
    await offers.put(tx, agent.id, "", { version: 1, rules, unread: all.length - rules.length });
  };
};

const SUFFIX = " (from the file)";

/**
 * Adds rules that the owner has read back, with their ids. One takes the place of a rule of the same wording if it
 * holds just the same, and otherwise stands beside it.
 */
export async function acceptOffer(tx: Tx, agent: Agent, picked: Rule[]) {
  const present = await listRules(tx, agent.id);
  const replaced: Rule[] = [];
  const moved = picked.map((offered): Rule => {
    const twin = present.find((rule) => sameTitle(rule, offered));
    const rule = { ...offered, confirmed: true as const };
    if (!twin) return rule;
    if (loosens(twin, offered) || loosens(offered, twin)) {
      return { ...rule, title: offered.title.slice(0, MAX_TITLE - SUFFIX.length) + SUFFIX };
    }
    replaced.push(twin);
    return { ...rule, description: twin.description, category: twin.category };
  });
  await addRules(tx, agent, moved, replaced);
  await dropOffer(tx, agent.id);
}
