// What became of a request. Each screen and the export take their words from here, and none says more than is known.
import { decisionOf } from "../devices/tally.ts";
import type { LogEntry, Result, Status, StoredRequest } from "../storage/schema.ts";

export type Outcome = Pick<LogEntry, "outcome" | "result" | "by">;

const WITHDRAWALS = new Map([
  ["granted", "A grant covers it."],
  ["unrestricted", "No rule restricts it any more."],
  ["paused", "The agent is paused."],
  ["forbidden", "The rules now deny it."],
  ["interrupted", "What was waiting for the answer was interrupted."],
  ["changed", "What it would act on changed while it waited."],
  ["expired", "Its time ran out."],
]);

export const explainWithdrawal = ({ why }: Status) => WITHDRAWALS.get(why) ?? "The agent no longer needs it.";

export const isFinal = (status: Status | undefined) =>
  status?.state === "used" || status?.state === "withdrawn";

export const isAnswered = ({ state }: StoredRequest) => state === "approved" || state === "denied";

/** Of two reports that came in any order, returns the one that holds. */
export function latest(held: Status | undefined, news: Status): Status {
  if (!held) return news;
  if (isFinal(held) || isFinal(news)) return isFinal(held) ? held : news;
  if (news.at !== held.at) return news.at > held.at ? news : held;
  // The first release dates nothing, and only ever waits longer.
  return news.state === "stopped" || (held.state === "waiting" && news.waitsUntil > held.waitsUntil)
    ? news
    : held;
}

/** `reports` says that the agent tells what it does with each answer. */
export function resultOf(request: StoredRequest, reports: boolean, now: number): Result | undefined {
  const { status, delivery } = request;
  if (!isAnswered(request) && !decisionOf(status?.tally))
    return status?.why === "interrupted" ? "stopped" : undefined;
  if (status?.state === "used") return "used";
  if (status?.state === "withdrawn")
    return ["granted", "unrestricted"].includes(status.why) ? "needless" : "unused";
  if (delivery === "unsent") return "unsent";
  const over = now >= request.expiresAt;
  if (status?.state === "stopped") {
    // Only a call that is checked can come again for its answer.
    return over || delivery === "lost" || request.type !== "constitution_check" ? "unused" : "stopped";
  }
  // A push that seemed to fail may have reached the relay, with only its reply lost.
  return delivery === "lost" || (over && reports && !request.plain) ? "unconfirmed" : "sent";
}

export function outcomeOf(request: StoredRequest): Outcome {
  const { state, type, result } = request;
  if (state === "waiting" || state === "held") return { outcome: "asked" };
  // With several devices, this one's answer may not be what settled it.
  const decision = decisionOf(request.status?.tally);
  if (decision) return { ...decision, result };
  const outcome = state === "approved" && type === "vault_request" ? "released" : state;
  // The first release stored no result.
  return { outcome, result: result ?? resultOf(request, false, 0) };
}

export const RESULTS: Record<Result, string> = {
  unsent: "not sent yet",
  sent: "sent",
  used: "used",
  stopped: "not used yet",
  unused: "not used",
  needless: "no longer needed",
  unconfirmed: "not confirmed",
};

export const capitalized = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

/** Such as "Approved, not used". It also words the log's entries that are not about requests. */
export function outcomeLabel({ outcome, result, by }: Outcome): string {
  if (outcome === "withdrawn" && result === "stopped") return "Stopped waiting";
  // With or without a denial, the call does not run.
  const plain = !result || (outcome === "denied" && result !== "unsent");
  const said = by ? `${outcome} by ${by}` : outcome;
  return capitalized(plain ? said : `${said}, ${RESULTS[result]}`);
}
