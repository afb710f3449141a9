// What the owner chose to share. The filters only select records and copy their
// fields as written; what the records mean is for agentcli to work out.
import metrics from "../metrics.json" with { type: "json" };
import { dayOf, instantOf } from "./clock.ts";

export interface Selection {
  /** Keys from metrics.json. */
  metrics: string[];
  /** The first day to share, as YYYY-MM-DD, or "" for all. */
  from: string;
}

export const SLEEP = "sleep_hours";
export const WORKOUTS = "workouts";
/** Workouts carry their energy only if this is chosen too. */
export const ENERGY = "active_kcal";

/** A file of some other kind, as opposed to a damaged export. */
export class ForeignFile extends Error {}

export const cutShort = () =>
  new Error("The file is cut short. Let it finish downloading, or export it again.");

/** Turns a document into a smaller one of the same format, a piece at a time. */
export interface Filter {
  push(text: string): string;
  end(): string;
}

/** Applies a selection to one file, and counts the outcome. */
export class Selector {
  /** Records kept, by metric. */
  readonly kept: Record<string, number> = {};
  /** Records withheld because their day could not be read. */
  undated = 0;

  readonly #selection: Selection;
  readonly #keys = new Map<string, string>();
  readonly #eve: string;
  readonly #eveSleep: { start: number; end: number; text: string }[] = [];
  #sleepStart = Infinity;

  constructor(selection: Selection) {
    this.#selection = selection;
    this.#eve =
      selection.from && new Date(Date.parse(selection.from) - 86_400_000).toISOString().slice(0, 10);
    for (const { key, apple, auto } of metrics) {
      if (this.wants(key)) for (const name of [apple, ...auto]) if (name) this.#keys.set(name, key);
    }
  }

  wants(key: string): boolean {
    return this.#selection.metrics.includes(key);
  }

  /** The metric that a file's name for it stands for, if it is chosen. */
  chosen(name: string): string | undefined {
    return this.#keys.get(name);
  }

  /** False for a date so early that no record of it can be shared. */
  mayShare(date: string): boolean {
    const day = dayOf(date);
    return !day || day >= this.#eve;
  }

  /** Decides on a record by its date, and counts it. */
  keeps(key: string, date: string): boolean {
    const day = dayOf(date);
    if (day < this.#selection.from) {
      if (!day) this.undated++;
      return false;
    }
    this.kept[key] = (this.kept[key] ?? 0) + 1;
    return true;
  }

  /** Like keeps, for a stage of sleep. One from the eve of the first day is set aside for firstNight. */
  keepsStage(start: string, end: string, text: () => string): boolean {
    const kept = this.keeps(SLEEP, end);
    const stage = { start: instantOf(start), end: instantOf(end) };
    if (kept && stage.start < this.#sleepStart) this.#sleepStart = stage.start;
    if (!kept && dayOf(end) === this.#eve && stage.start <= stage.end)
      this.#eveSleep.push({ ...stage, text: text() });
    return kept;
  }

  /** The stages set aside that belong to the night ending on the first day, unlike an earlier nap. */
  firstNight(): string[] {
    const night: string[] = [];
    let start = this.#sleepStart;
    for (const stage of this.#eveSleep.toSorted((a, b) => b.end - a.end)) {
      if (stage.end + SLEEP_GAP_MS <= start) break;
      start = Math.min(start, stage.start);
      night.push(stage.text);
    }
    return night;
  }
}

/** The gap that ends a sleep, as in docs/protocol/health.md. */
const SLEEP_GAP_MS = 2 * 3_600_000;

/** The first of that many days that end with today, by this phone's calendar. For 0, "". */
export function firstDay(days: number, now: Date): string {
  if (days === 0) return "";
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + 1 - days))
    .toISOString()
    .slice(0, 10);
}
