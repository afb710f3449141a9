// Deeds that are named by their command.
import { isCommand } from "../programs.ts";
import { type Deed, holds, uses, type Wording } from "./deed.ts";
import { SKIPPING_HOOKS } from "./git.ts";

/** These take their meaning from the command. What is merely "used" may be a piece of code. */
export const COMMANDS: Wording[] = [
  [
    "(run|execute|invoke) COMMANDS (command|script)? (on? $thing|file|(in|into|on) (pod|container)|work)?",
    {},
  ],
  [
    `(use|call|do|pass|type|commit with|$do $thing with)? COMMANDS (command|flag|option|cli)?
      (on? $thing|file|(in|into|on) (pod|container)|work)?`,
    { guess: true },
  ],
];

/** Commands that stand for an effect, or that have other spellings. */
const SPELLED: [RegExp, Deed][] = [
  [/^sudo$/, holds("admin")],
  [/^(rm|rmdir)$/, holds("delete", { sweeping: true })],
  [/^rm -(rf|fr)$/i, uses("rm -rf", "rm -r --force", "rm --recursive -f", "rm --recursive --force")],
  [/^(git commit )?--no-verify$/, uses(...SKIPPING_HOOKS)],
  [/^npm (install|i)$/, uses("npm install", "npm i", "npm add")],
  [/^pip3? install$/, uses("pip install", "pip3 install")],
  [/^terraform destroy$/, uses("terraform destroy", "terraform apply -destroy")],
  [/^git clean\b/, uses("git clean")],
];

/** A push has many spellings, such as a bare `git push` on that branch, and its effect holds them all. */
function deedOfPush(command: string): Deed | undefined {
  const push = /^git push( -f| --force)?(?: origin(?: (\w[\w./-]*))?)?( -f| --force)?$/.exec(command);
  if (!push || push[2] === "HEAD") return;
  return holds(
    push[1] || push[3] ? "force-push" : "git-push",
    push[2] ? { only: { branches: [push[2]] } } : {},
  );
}

export function deedOfCommand(command: string, { guess: unsure }: Deed): Deed {
  const known = deedOfPush(command) ?? SPELLED.find(([spelling]) => spelling.test(command))?.[1];
  // Words are matched one by one, so a pipe or a place to fill in would never match as it is written.
  const doubtful = /[|;&<>$*…]/.test(command) || (unsure && !isCommand(command));
  return known ?? { triggers: [command], ...(doubtful && { guess: true }) };
}
