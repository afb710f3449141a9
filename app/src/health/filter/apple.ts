// Filters the XML of Apple's export. Like agentcli it splits at each "<", which
// passes over the broken DTD and the control characters that iOS 16 wrote.
import { cutShort, ENERGY, type Filter, ForeignFile, type Selector, SLEEP, WORKOUTS } from "./selection.ts";

const MAX_TAG = 1 << 20;

// Nothing else is copied: no metadata, routes, birth date or heartbeat series.
const RECORD = ["type", "unit", "value", "sourceName", "device", "startDate", "endDate"];
const STATISTIC = ["type", "sum", "unit"];
const WORKOUT = [
  "workoutActivityType",
  "duration",
  "durationUnit",
  "sourceName",
  "device",
  "startDate",
  "endDate",
];
const WORKOUT_WITH_ENERGY = [...WORKOUT, "totalEnergyBurned", "totalEnergyBurnedUnit"];

const NAME = /^\/?[^\s/>]*/;
const FIRST_TYPE = /^Record type="(\w+)"/;
const ATTRIBUTE = /([^=>]+)=\s*(?:"([^"]*)"|'([^']*)')/y;

/** An opening tag. Its values keep their entities. */
class Tag {
  readonly #values = new Map<string, string>();
  readonly #name: string;
  readonly closesItself: boolean;

  constructor(name: string, text: string) {
    this.#name = name;
    let at = (ATTRIBUTE.lastIndex = name.length);
    for (let match; (match = ATTRIBUTE.exec(text)); at = ATTRIBUTE.lastIndex) {
      const key = match[1]!.trim();
      if (!this.#values.has(key)) this.#values.set(key, match[2] ?? match[3]!.replaceAll('"', "&quot;"));
    }
    const rest = text.slice(at).trimStart();
    this.closesItself = rest.startsWith("/>");
    if (!this.closesItself && !rest.startsWith(">"))
      throw new Error(`A <${name}> tag is damaged. Export again.`);
  }

  get(key: string): string {
    return this.#values.get(key) ?? "";
  }

  copy(keys: string[], close = "/>"): string {
    let out = `<${this.#name}`;
    for (const key of keys) {
      const value = this.#values.get(key);
      // A device holds a memory address, which says nothing and does not compress.
      if (value !== undefined)
        out += ` ${key}="${key === "device" ? value.replace(/0x[\da-f]+/, "") : value}"`;
    }
    return `${out}${close}\n`;
  }
}

export class AppleFilter implements Filter {
  readonly #selector: Selector;
  #place: "prolog" | "body" | "workout" | "end" = "prolog";
  /** The unfinished tag from the last piece. */
  #rest = "";
  /** What ends the comment that is being passed over. */
  #commentEnd = "";
  /** The closing tag of the element that is being passed over. */
  #skipTo = "";

  constructor(selector: Selector) {
    this.#selector = selector;
  }

  push(text: string): string {
    const tags = (this.#rest + text).split("<");
    this.#rest = tags.pop()!;
    if (this.#rest.length > MAX_TAG)
      throw new Error("A tag is longer than 1 MiB, so this is no Apple Health export.");
    let out = "";
    for (const tag of tags) out += this.#take(tag);
    return out;
  }

  end(): string {
    const out = this.#rest.trimEnd().endsWith(">") ? this.#take(this.#rest) : "";
    if (this.#place !== "end") throw cutShort();
    return `${out}${this.#selector.firstNight().join("")}</HealthData>\n`;
  }

  #take(text: string): string {
    if (!this.#commentEnd && text.startsWith("!")) {
      this.#commentEnd = text.startsWith("!--") ? "-->" : text.startsWith("![CDATA[") ? "]]>" : "";
    }
    if (this.#commentEnd) {
      if (text.includes(this.#commentEnd)) this.#commentEnd = "";
      return "";
    }
    const name = NAME.exec(text)![0];
    if (!name || name.startsWith("!") || name.startsWith("?")) return "";
    if (this.#skipTo) {
      if (name === this.#skipTo) this.#skipTo = "";
      return "";
    }
    switch (this.#place) {
      case "prolog":
        return this.#root(name, text);
      case "body":
        return this.#element(name, text);
      case "workout":
        return this.#workoutChild(name, text);
      case "end":
        throw new Error("More follows the end of the export. Share each file by itself.");
    }
  }

  #root(name: string, text: string): string {
    if (name === "ClinicalDocument") {
      throw new ForeignFile(
        "This is the clinical document, export_cda.xml. Pick export.zip, or the other XML file.",
      );
    }
    if (name !== "HealthData")
      throw new ForeignFile("This XML is not an Apple Health export. Pick export.zip.");
    this.#place = new Tag(name, text).closesItself ? "end" : "body";
    return "<HealthData>\n";
  }

  #element(name: string, text: string): string {
    switch (name) {
      case "Record":
        return this.#record(text);
      case "Workout":
        return this.#workout(new Tag(name, text));
      case "ExportDate":
        return new Tag(name, text).copy(["value"]);
      case "Correlation":
        if (!new Tag(name, text).closesItself) this.#skipTo = "/Correlation";
        return "";
      case "/HealthData":
        this.#place = "end";
    }
    return "";
  }

  #record(text: string): string {
    // Most of an export is of types that are not chosen, and need no parsing.
    const type = FIRST_TYPE.exec(text)?.[1];
    if (type && !this.#selector.chosen(type)) return "";
    const tag = new Tag("Record", text);
    const key = this.#selector.chosen(tag.get("type").trim());
    if (!key) return "";
    const [start, end] = [tag.get("startDate"), tag.get("endDate") || tag.get("startDate")];
    const copy = () => tag.copy(RECORD);
    const kept = key === SLEEP ? this.#selector.keepsStage(start, end, copy) : this.#selector.keeps(key, end);
    return kept ? copy() : "";
  }

  #workout(tag: Tag): string {
    const kept = this.#selector.wants(WORKOUTS) && this.#selector.keeps(WORKOUTS, tag.get("startDate"));
    // Of its children only the energy is ever kept.
    const withEnergy = kept && this.#selector.wants(ENERGY);
    if (!tag.closesItself && withEnergy) {
      this.#place = "workout";
      return tag.copy(WORKOUT_WITH_ENERGY, ">");
    }
    if (!tag.closesItself) this.#skipTo = "/Workout";
    return kept ? tag.copy(withEnergy ? WORKOUT_WITH_ENERGY : WORKOUT) : "";
  }

  #workoutChild(name: string, text: string): string {
    switch (name) {
      case "WorkoutStatistics": {
        const tag = new Tag(name, text);
        return tag.get("type") === "HKQuantityTypeIdentifierActiveEnergyBurned" ? tag.copy(STATISTIC) : "";
      }
      case "WorkoutActivity":
        return new Tag(name, text).closesItself ? "" : "<WorkoutActivity>\n";
      case "/WorkoutActivity":
        return "</WorkoutActivity>\n";
      case "/Workout":
        this.#place = "body";
        return "</Workout>\n";
    }
    return "";
  }
}
