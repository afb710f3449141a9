// Says what a rule's structure holds, in a sentence and by example. Nothing here looks at the rule's wording.
import { type Conditions, conditionsFor, LISTS } from "./conditions.ts";
import { type Structure, switchesOf } from "./rule.ts";

export const joined = (parts: string[], word: "and" | "or") =>
  new Intl.ListFormat("en-GB", { type: word === "and" ? "conjunction" : "disjunction" }).format(parts);

/** Each effect with no `only`, and with one. */
const DOING: Record<string, [string, string?]> = {
  delete: ["deleting anything", "deleting"],
  read: ["reading files", "reading"],
  write: ["changing files", "changing"],
  upload: ["uploading any file", "uploading"],
  "git-push": ["pushing to any branch", "pushing to"],
  "force-push": ["force-pushing to, or deleting, any remote branch", "force-pushing to, or deleting,"],
  email: ["sending any email", "sending email to"],
  message: ["sending any chat or text message", "sending messages to"],
  post: ["posting or commenting anywhere", "posting on"],
  purchase: ["every purchase or payment", "purchases and payments at"],
  deploy: ["every deployment or release", "deploying to"],
  remote: ["running commands on any other machine", "running commands on"],
  database: ["changing any database that is not local", "changing the database on"],
  install: ["installing packages"],
  admin: ["acting as root"],
  access: ["changing who can reach something"],
  home: ["working any home device"],
  "card-number": ["sending a card number"],
};

function named(conditions: Conditions = {}): string[] {
  const entries = LISTS.flatMap((kind) => conditions[kind] ?? []);
  const shown = entries.map((entry) => (entry === "/" ? "any file" : entry));
  return conditions.outsideProject ? [...shown, "anything outside the project"] : shown;
}

/** What is done, and to what. */
function doing(effect: string, only?: Conditions): [verb: string, targets: string] {
  const [anywhere, narrowed] = DOING[effect] ?? [`“${effect}”`];
  const { hosts, ...rest } = conditionsFor(effect, only);
  const [what, where] = [joined(named(rest), "or"), joined(hosts ?? [], "or")];
  if (effect === "upload" && where) return [narrowed!, `${what || "any file"} to ${where}`];
  return what || where ? [narrowed!, what || where] : [anywhere, ""];
}

/** What a rule holds, such as "reading or changing .env". */
export function heldBy({ effects, triggers, only, scope }: Structure): string {
  const byTargets = new Map<string, string[]>();
  for (const effect of effects) {
    const [verb, targets] = doing(effect, only);
    byTargets.set(targets, [...(byTargets.get(targets) ?? []), verb]);
  }
  const parts = [...byTargets].map(([targets, verbs]) => `${joined(verbs, "or")} ${targets}`.trim());
  if (scope.only.length > 0)
    parts.push(`${parts.splice(0).join("; ")}, but only for ${joined(scope.only, "or")}`);
  const quoted = triggers.map((word) => `“${word}”`);
  return [...parts, ...(quoted.length > 0 ? [`using ${joined(quoted, "or")}`] : [])].join("; ");
}

/** What a rule leaves alone. */
export function exceptionsOf(rule: Structure): string[] {
  const switches = switchesOf(rule).filter(({ id }) => rule.scope.free.includes(id));
  return [...switches.map(({ frees }) => frees), ...named(rule.except), ...rule.scope.except];
}

export function readBack(rule: Structure): string {
  const start = rule.action
    ? "Always denied:"
    : rule.people
      ? "Two people must approve"
      : "You are asked before";
  const exceptions = exceptionsOf(rule);
  return `${start} ${heldBy(rule)}.${exceptions.length > 0 ? ` Except: ${joined(exceptions, "and")}.` : ""}`;
}

/** What the gate cannot see of a rule's effects. */
export function blindSpots({ effects, triggers }: Structure): string[] {
  const has = (...ids: string[]) => ids.some((id) => effects.includes(id));
  return [
    has("read", "write") &&
      "A path that a command works out as it runs, or that a program opens itself, is not seen.",
    has("purchase", "post") && "A click in a browser is not seen.",
    has("upload") && "An attachment counts as an email or a message, and not as an upload.",
    has("install") && "Installing what the project already lists is left alone.",
    triggers.length > 0 && "Words are matched as written, so another way to do the same may not be seen.",
  ].filter((spot) => spot !== false);
}
