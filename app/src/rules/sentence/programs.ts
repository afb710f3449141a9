// Finds the commands and tools that a sentence names.
import { grammar } from "./pattern.ts";
import { fuse, stem, type Word } from "./words.ts";

const PROGRAMS = new Set(
  `git gh npm npx pnpm yarn bun pip pip3 uv poetry cargo brew apt apt-get docker docker-compose podman kubectl helm
    terraform tofu pulumi ansible ansible-playbook aws gcloud az gsutil heroku vercel flyctl rm rmdir dd mkfs chmod
    chown killall pkill curl wget scp rsync psql mysql mongosh redis-cli systemctl crontab launchctl prisma rails
    sed shred ngrok nmap su osascript alembic cdk serverless wrangler firebase supabase netlify iptables diskutil
    conda grep awk nano vim tmux mvn gradle fly netcat telnet`.split(/\s+/),
);
const SUBCOMMANDS = new Set(
  `push pull commit reset rebase merge clean checkout stash drop clear branch tag add rm restore revert amend
    cherry-pick filter-branch config install uninstall i update upgrade publish unpublish audit fix link run exec
    build system volume image container compose down up prune kill stop restart apply destroy delete import state
    rollout scale drain rollback deploy migrate db s3 iam ec2 pr repo release create sync force-unlock taint edit
    patch remove login`.split(/\s+/),
);

/** To "use" one of these is as often to write code for it. */
const ALSO_LIBRARIES = /^(aws|prisma|rails|firebase|supabase|serverless|alembic|cdk|fly)$/;
const OTHER_COMMANDS =
  /^(sudo|ssh|kill|make|go (get|install|mod|run|build|test|generate|clean)|\.\/\S+)( |$)/i;
const TOOL = /^(mcp__[\w-]+__[\w-]+|WebFetch|WebSearch|NotebookEdit)$/;

const isFlag = ({ text }: Word) => /^--?[a-z][\w=-]*$/i.test(text);

/** Tells a command from a piece of code, such as `var`. */
export const isCommand = (text: string) =>
  (PROGRAMS.has(text.split(" ")[0]!) && !ALSO_LIBRARIES.test(text)) ||
  OTHER_COMMANDS.test(text) ||
  TOOL.test(text) ||
  /(^| )--?[a-z]/i.test(text);

/** A host's tool, by its own name. */
export function tool(rest: Word[]): [number, Word[]] | undefined {
  if (!TOOL.test(rest[0]!.text)) return;
  const length = rest[1]?.stem === "tool" ? 2 : 1;
  return [length, [fuse(rest.slice(0, length), { names: { commands: [rest[0]!.text] } })]];
}

const OCCASION = grammar({})("flag? (when|while|with|on) (you|git)? [commit|push|merge|rebase]");

/** "--no-verify when committing". */
export function flagOfGit(rest: Word[]): [number, Word[]] | undefined {
  const match = isFlag(rest[0]!) ? OCCASION.start(rest.slice(1)) : undefined;
  if (!match) return;
  const text = `git ${subcommandOf(match.parts[0]![0]!)} ${rest[0]!.text}`;
  return [match.length + 1, [fuse(rest.slice(0, match.length + 1), { names: { commands: [text] } })]];
}

const subcommandOf = (word: Word) => [...SUBCOMMANDS].find((name) => stem(name) === word.stem);

/** A program with its subcommands and flags, or a flag alone. Other words after it stay words. */
export function command(rest: Word[]): [number, Word[]] | undefined {
  const first = rest[0]!;
  const program = PROGRAMS.has(first.text.toLowerCase());
  if (!program && !isFlag(first)) return;
  const spelled = (word: Word) => (word.text.endsWith("ing") && subcommandOf(word)) || word.text;
  const goesOn = (word: Word) =>
    isFlag(word) || SUBCOMMANDS.has(spelled(word)) || /^\d{3,4}$|^\w+:\w+$/.test(word.text);
  const end = rest.findIndex((word, i) => i > 0 && !goesOn(word));
  const words = rest.slice(0, end < 0 ? undefined : end);
  const text = words
    .map((word, i) => (i === 0 && program ? word.text.toLowerCase() : spelled(word)))
    .join(" ");
  return [
    words.length,
    [fuse(words, { stem: words.length === 1 ? first.stem : "", names: { commands: [text] } })],
  ];
}
