// Who must answer a request that went to several devices, and who has, as the agent counted.
import { cleanName } from "../agents/name.ts";
import { fields, list, number, text } from "../protocol/json.ts";
import { formatList } from "../ui/words.ts";

export interface Vote {
  /** Empty for the owner's device. */
  channel: string;
  person: string;
  device: string;
  approves: boolean;
}

export interface Tally {
  /** How many different people must approve. */
  people: number;
  /** One approval must come from the owner's own device. */
  owner: boolean;
  votes: Vote[];
  awaited: string[];
}

/** Each of five devices can approve and then deny. */
const MAX_VOTES = 10;

/** Returns undefined for a request that went to one device. */
export function parseTally(value: unknown): Tally | undefined {
  const raw = fields(value);
  if (number(raw.people) < 1) return undefined;
  const votes = list(raw.votes).slice(0, MAX_VOTES).map(fields);
  return {
    people: number(raw.people),
    owner: raw.owner === true,
    votes: votes.map(({ channel, person, device, decision }) => ({
      channel: text(channel),
      person: cleanName(text(person)),
      device: cleanName(text(device)),
      approves: decision === "approved",
    })),
    awaited: list(raw.awaited).slice(0, MAX_VOTES).map(text).map(cleanName),
  };
}

const peopleOf = (votes: Vote[]) => [...new Set(votes.map(({ person }) => person))];

export const approvers = ({ votes }: Tally) => peopleOf(votes.filter(({ approves }) => approves));

/** What the answers come to, and whose doing that is. Undefined while more are needed. */
export function decisionOf(tally?: Tally): { outcome: "approved" | "denied"; by: string } | undefined {
  if (!tally) return undefined;
  const deniers = peopleOf(tally.votes.filter(({ approves }) => !approves));
  if (deniers.length > 0) return { outcome: "denied", by: formatList(deniers) };
  const enough = tally.awaited.length === 0 && approvers(tally).length >= tally.people;
  return enough ? { outcome: "approved", by: formatList(approvers(tally)) } : undefined;
}

/** A line for each answer, for the history. */
export const describeVotes = (tally?: Tally): string[] =>
  (tally?.votes ?? []).map(
    ({ person, device, approves }) =>
      `${approves ? "Approved" : "Denied"} by ${person}${device && `, on ${device}`}.`,
  );

/** Says whose approval is still missing. */
export function describeAwaited(tally: Tally): string {
  const { awaited, owner, people } = tally;
  const missing = people - approvers(tally).length;
  const type = missing >= awaited.length ? "conjunction" : "disjunction";
  const names = new Intl.ListFormat("en", { type }).format(awaited);
  const who = missing > 1 && awaited.length > missing ? `two of ${formatList(awaited)}` : names;
  return `Waiting for ${who}.${owner ? " One approval must come from the owner’s own device." : ""}`;
}
