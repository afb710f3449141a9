// Finds the commands and tools that a sentence names.
import { fuse, type Word } from "./words.ts";

const PROGRAMS = new Set(
  `git gh npm npx pnpm yarn bun pip pip3 uv poetry cargo brew apt apt-get docker docker-compose podman kubectl helm
    terraform tofu pulumi ansible ansible-playbook aws gcloud az gsutil heroku vercel flyctl rm rmdir dd mkfs chmod
    chown killall pkill curl wget scp rsync psql mysql mongosh redis-cli systemctl crontab launchctl prisma rails
    sed shred ngrok nmap su osascript alembic cdk serverless wrangler firebase supabase netlify iptables diskutil
    conda`.split(/\s+/),
);
const SUBCOMMANDS = new Set(
  `push pull commit reset rebase merge clean checkout stash drop clear branch tag add rm restore revert amend
    cherry-pick filter-branch config install uninstall i update upgrade publish unpublish audit fix link run exec
    build system volume image container compose down up prune kill stop restart apply destroy delete import state
    rollout scale drain rollback deploy migrate db s3 iam ec2 pr repo release create sync force-unlock taint edit
    patch remove login`.split(/\s+/),
);

/** Tells a command from a piece of code, such as `var`. */
export const isCommand = (text: string) =>
  PROGRAMS.has(text.split(" ")[0]!) || /^(sudo|ssh|kill|make|go|\.\/\S+)( |$)|(^| )--?[a-z]/i.test(text);

/** A program with its subcommands and flags, or a flag alone. Other words after it stay words. */
export function command(rest: Word[]): [number, Word[]] | undefined {
  const isFlag = ({ text }: Word) => /^--?[a-z][\w=-]*$/i.test(text);
  const first = rest[0]!;
  const program = PROGRAMS.has(first.text.toLowerCase());
  if (!program && !isFlag(first)) return;
  const goesOn = (word: Word) =>
    isFlag(word) || SUBCOMMANDS.has(word.text) || /^\d{3,4}$|^\w+:\w+$/.test(word.text);
  const end = rest.findIndex((word, i) => i > 0 && !goesOn(word));
  const words = rest.slice(0, end < 0 ? undefined : end);
  const text = words.map((word, i) => (i === 0 && program ? word.text.toLowerCase() : word.text)).join(" ");
  return [
    words.length,
    [fuse(words, { stem: words.length === 1 ? first.stem : "", names: { commands: [text] } })],
  ];
}
