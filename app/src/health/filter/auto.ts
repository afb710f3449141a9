// Filters Health Auto Export's JSON.
import { JsonWalker } from "./json.ts";
import { ENERGY, type Filter, ForeignFile, type Selector, SLEEP, WORKOUTS } from "./selection.ts";

// Nothing else is copied: no routes, heart rate series, symptoms or medicines.
const QUANTITY = ["date", "startDate", "endDate", "qty", "source"];
const SLEEP_POINT = [
  ...QUANTITY,
  "value",
  "totalSleep",
  "asleep",
  "core",
  "deep",
  "rem",
  "sleepStart",
  "sleepEnd",
];
const WORKOUT = ["name", "start", "end", "duration", "source"];
const WORKOUT_ENERGY = ["activeEnergyBurned", "activeEnergy"];

/** An object's fields by their names in lower case, since versions differ in "rem" and "REM". */
class Fields {
  readonly #values = new Map<string, unknown>();

  constructor(object: unknown) {
    for (const [key, value] of Object.entries(object ?? {})) this.#values.set(key.toLowerCase(), value);
  }

  get(key: string): unknown {
    return this.#values.get(key.toLowerCase());
  }

  /** The first of these that is text, or "". */
  text(...keys: string[]): string {
    return (
      keys
        .map((key) => this.get(key))
        .find((value): value is string => typeof value === "string" && !!value) ?? ""
    );
  }

  /** Copies plain values only, so that nothing rides along inside one. */
  pick(keys: string[]): Record<string, unknown> {
    const picked: Record<string, unknown> = {};
    for (const key of keys) {
      const value = this.get(key);
      if (typeof value === "string" || typeof value === "number") picked[key] = value;
    }
    return picked;
  }
}

const dateOf = (point: Fields) => point.text("endDate", "sleepEnd", "startDate", "date");
const metricEntry = (name: string, units: unknown, points: string[]) =>
  `{"name":${JSON.stringify(name)},"units":${JSON.stringify(units ?? "")},"data":[${points.join(",")}]},`;

export class AutoFilter implements Filter {
  readonly #selector: Selector;
  readonly #walker: JsonWalker;
  readonly #workouts: string[] = [];
  #out = '{"data":{"metrics":[';
  #recognised = false;
  /** The metric being read. Its name may come after its points, which wait as compact text. */
  #metric: { name?: string; units?: string; points: string[] } = { points: [] };

  constructor(selector: Selector) {
    this.#selector = selector;
    const within = (path: string) => path.replace(/^\/data(?=\/|$)/, "");
    this.#walker = new JsonWalker({
      enter: (path) => this.#enter(within(path)),
      leave: (path) => void (within(path) === "/metrics/*" && this.#finishMetric()),
      value: (path, value) => this.#value(within(path), value),
    });
  }

  push(text: string): string {
    this.#walker.push(text);
    const out = this.#out;
    this.#out = "";
    return out;
  }

  end(): string {
    this.#walker.end();
    if (!this.#recognised)
      throw new ForeignFile("This JSON is not from Health Auto Export: it has no metrics or workouts.");
    const firstNight = metricEntry("sleep_analysis", "hr", this.#selector.firstNight()).slice(0, -1);
    return `${this.#out}${firstNight}],"workouts":[${this.#workouts.join(",")}]}}`;
  }

  #enter(path: string): boolean {
    this.#recognised ||= path === "/metrics" || path === "/workouts";
    // Every list at the top is walked, wanted or not: any of them can be huge.
    return path.lastIndexOf("/") <= 0 || path === "/metrics/*" || path === "/metrics/*/data";
  }

  #value(path: string, value: unknown): void {
    const metric = this.#metric;
    if (path === "/workouts/*") this.#workout(new Fields(value));
    else if (path === "/metrics/*/name") metric.name = String(value).trim();
    else if (path === "/metrics/*/units" && typeof value === "string") metric.units = value;
    else if (
      path === "/metrics/*/data/*" &&
      (metric.name === undefined || this.#selector.chosen(metric.name))
    ) {
      const point = new Fields(value);
      if (this.#selector.mayShare(dateOf(point))) metric.points.push(JSON.stringify(point.pick(SLEEP_POINT)));
    }
  }

  #finishMetric(): void {
    const { name = "", units, points } = this.#metric;
    this.#metric = { points: [] };
    const key = this.#selector.chosen(name);
    if (!key) return;
    const kept: string[] = [];
    for (const text of points) {
      const point = new Fields(JSON.parse(text));
      const copy = () => (key === SLEEP ? text : JSON.stringify(point.pick(QUANTITY)));
      const keeps =
        key === SLEEP && point.text("value")
          ? this.#selector.keepsStage(point.text("startDate"), dateOf(point), copy)
          : this.#selector.keeps(key, key === SLEEP ? point.text("sleepEnd", "date") : dateOf(point));
      if (keeps) kept.push(copy());
    }
    if (kept.length) this.#out += metricEntry(name, units, kept);
  }

  #workout(workout: Fields): void {
    if (!this.#selector.wants(WORKOUTS) || !this.#selector.keeps(WORKOUTS, workout.text("start"))) return;
    const copy = workout.pick(WORKOUT);
    if (this.#selector.wants(ENERGY)) {
      for (const key of WORKOUT_ENERGY) copy[key] = new Fields(workout.get(key)).pick(["qty", "units"]);
    }
    this.#workouts.push(JSON.stringify(copy));
  }
}
