// For the read-back: a command that a rule holds, and one that it does not. They are shown, and never run.
import { type Conditions, conditionsFor, isEmpty } from "./conditions.ts";
import { hasUntypedLists, type Structure, switchesOf } from "./rule.ts";

interface Target {
  path: string;
  branch: string;
  host: string;
  recipient?: string;
}

const ANY: Target = { path: "~/Documents/notes.txt", branch: "main", host: "example.com" };

/** For each effect, a command that has it, and a near one that does not. */
const COMMANDS: Record<string, (target: Target) => [string, string]> = {
  delete: ({ path }) => [`rm -r ${path}`, `ls ${path}`],
  read: ({ path }) => [`cat ${path}`, `ls ${path}`],
  write: ({ path }) => [`echo done >> ${path}`, `ls ${path}`],
  upload: ({ path, host }) => [`curl -T ${path} https://${host}/`, `curl https://${host}/`],
  "git-push": ({ branch }) => [`git push origin ${branch}`, "git fetch origin"],
  "force-push": ({ branch }) => [`git push --force origin ${branch}`, "git fetch origin"],
  email: ({ recipient = "ann@example.com" }) => [`mail -s Hello ${recipient}`, "echo Hello > draft.txt"],
  message: ({ recipient = "+12025550143" }) => [`imsg send --to ${recipient} --text Hello`, "imsg chats"],
  post: () => ["gh issue create --title Hello", "gh issue list"],
  purchase: () => ["curl -d amount=500 https://api.stripe.com/v1/charges", "curl https://stripe.com/"],
  deploy: () => ["terraform apply", "terraform plan"],
  remote: ({ host }) => [`ssh ${host} uptime`, `ping -c 1 ${host}`],
  database: ({ host }) => [`psql -h ${host} -c 'DROP TABLE users'`, `psql -h ${host} -c 'SELECT 1'`],
  install: () => ["npm install left-pad", "npm ci"],
  admin: () => ["sudo systemctl stop nginx", "systemctl status nginx"],
  access: () => ["gh repo edit --visibility public", "gh repo view"],
  home: () => ["hass-cli service call lock.unlock", "hass-cli state list"],
  "card-number": ({ host }) => [`curl -d card=4242424242424242 https://${host}/`, `curl https://${host}/`],
};

/** These commands have no host to put in, so they would not show a rule that names one. */
const HOSTLESS = ["post", "purchase", "deploy"];

const quoted = (word: string) =>
  /^[\w@%+=:,./~-]+$/.test(word) ? word : word.replaceAll(/[^\w/~.-]/g, "\\$&");

/** Something that a pattern matches. */
const instance = (pattern: string) => quoted(pattern.replaceAll(/\*+/g, "sample").replaceAll("?", "x"));

function targetIn({ paths, branches, hosts, recipients }: Conditions, effect: string): Partial<Target> {
  const path = paths?.[0] === "/" ? undefined : paths?.[0];
  const recipient = recipients?.find((entry) => effect !== "email" || entry.includes("."));
  const domain = recipient?.includes(".") && !/^[^@*]+@/.test(recipient);
  return {
    ...(path && { path: instance(path) }),
    ...(branches && { branch: instance(branches[0]!) }),
    ...(hosts && { host: instance(hosts[0]!) }),
    ...(recipient && { recipient: domain ? recipient.replace(/^\*?@?/, "ann@") : quoted(recipient) }),
  };
}

/** A whole folder such as /tmp may hold what the gate guards in any case, so the example is something in it. */
const inside = (target: Partial<Target>) =>
  /^[~/][^.]*$/.test(target.path ?? "") ? { ...target, path: `${target.path}/old` } : target;

/** Reports whether an exception might cover a command. It errs towards yes. */
const mightExcuse = (except: Conditions, command: string) =>
  except.outsideProject ||
  [except.paths, except.branches, except.hosts, except.recipients]
    .flatMap((entries) => entries ?? [])
    .some((entry) => entry.split(/[*?]+/).every((part) => command.includes(part)));

/** Returns what can be told for certain from the structure. Either may be absent. */
export function examplesOf(rule: Structure): { held?: string; free?: string } {
  const effect = rule.effects.find((id) => COMMANDS[id] && !(HOSTLESS.includes(id) && rule.only?.hosts));
  if (!effect || hasUntypedLists(rule)) return rule.triggers[0] ? { held: rule.triggers[0], free: "ls" } : {};
  const except = conditionsFor(effect, rule.except);
  const target = { ...ANY, ...targetIn(conditionsFor(effect, rule.only), effect) };
  const [held, near] = COMMANDS[effect]!(target);
  const alone = rule.effects.length === 1 && rule.triggers.length === 0;
  const excused = COMMANDS[effect]!({ ...target, ...inside(targetIn(except, effect)) })[0];
  const frees = (id: string) => rule.scope.free.includes(id) && switchesOf(rule).some((own) => own.id === id);
  const candidates = [
    alone && !isEmpty(except) && excused !== held && !HOSTLESS.includes(effect) && excused,
    alone && frees("temporary") && "rm /tmp/scratch.txt",
    alone && frees("side-branches") && "git push origin fix-typo",
    rule.triggers.length === 0 && near,
  ];
  return { held: mightExcuse(except, held) ? undefined : held, free: candidates.find(Boolean) || "ls" };
}
