// What the agent says that it holds, over every share and import.
import type { Handler } from "../features/feature.ts";
import { type Fields, fields, number, text } from "../protocol/json.ts";
import { records } from "../storage/records.ts";
import metrics from "./metrics.json" with { type: "json" };

/** The heartbeat's name for withdrawing, recalling and reporting. */
export const CAN_FORGET = "health-forget";
const LIFE_SECONDS = 7 * 24 * 3600;

export interface Span {
  days: number;
  first: string;
  last: string;
}

export interface Holdings extends Span {
  revision: number;
  /** When the agent said so, on this phone's clock. */
  at: number;
  /** By key in metrics.json. */
  metrics: Record<string, Span>;
  unreadable: number;
  watching: boolean;
}

export const holdings = records<Holdings>("health-holdings");

const readSpan = ({ days, first, last }: Fields): Span => ({
  days: number(days),
  first: text(first).slice(0, 10),
  last: text(last).slice(0, 10),
});

export const onHoldings: Handler = ({ agent, message, sentAt }) => {
  const held: Holdings = {
    ...readSpan(message),
    revision: number(message.revision),
    at: sentAt(LIFE_SECONDS),
    metrics: Object.fromEntries(
      metrics.map(({ key }) => [key, readSpan(fields(fields(message.metrics)[key]))]),
    ),
    unreadable: number(message.unreadable),
    watching: message.watching === true,
  };
  return async (tx) => {
    const known = await holdings.get(tx, agent.id);
    if (!known || held.revision > known.revision) await holdings.put(tx, agent.id, "", held);
  };
};
