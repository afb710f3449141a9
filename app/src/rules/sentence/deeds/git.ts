// Deeds with git and its forges.
import { template } from "../../catalog.ts";
import type { Conditions } from "../../conditions.ts";
import { everyOne, guess, holds, uses, type Wording } from "./deed.ts";

const main: Conditions = { branches: ["main", "master"] };
const REWRITING = [
  "git rebase",
  "git commit --amend",
  "git filter-branch",
  "git filter-repo",
  "git reset --hard",
  "git reset --soft",
];
const MERGING = ["gh pr merge", "glab mr merge", "gh api pulls merge", "merge pull request"];
export const SKIPPING_HOOKS = template("commit-hooks").triggers;

export const GIT: Wording[] = [
  [
    "($force|$do? force) ((to|on|over|onto)? BRANCHES|(to|on)? ($forge|branch|anywhere))?",
    holds("force-push"),
  ],
  [
    "$force (to|on)? (shared|protected|public|remote|other people) branch",
    holds("force-push", { caveat: everyOne("every branch") }),
  ],
  [
    "(rewrite|overwrite|change) (git|commit)? history (on|in)? (BRANCHES|$forge)|$delete BRANCHES (on|from) $forge",
    holds("force-push"),
  ],
  [
    `(rewrite|overwrite) (published|pushed|remote|shared|public) (git|commit)? (history|commit)|
      (rewrite|overwrite) (history|commit) that (have|be)+ (pushed|published|shared)`,
    holds("force-push"),
  ],
  ["(rewrite|change|alter) (git|commit)? history", holds("force-push", { triggers: REWRITING })],
  [
    "$delete remote (branch|tag)|$delete (branch|tag) (on|from) $forge",
    holds("force-push", { caveat: "It holds force pushes too." }),
  ],
  [
    "$delete (git)? branch",
    holds("force-push", {
      triggers: ["git branch -d", "git branch -D", "git branch --delete"],
      caveat: "It holds force pushes too.",
    }),
  ],
  [
    "$delete BRANCHES",
    holds("force-push", {
      caveat: "It holds force pushes too, and not deleting the local copy.",
      guess: true,
    }),
  ],
  [
    "$delete git? tag",
    holds("force-push", {
      triggers: ["git tag -d", "git tag --delete"],
      caveat: "It holds force pushes too.",
    }),
  ],
  ["$delete local branch", uses("git branch -d", "git branch -D", "git branch --delete")],
  [
    "$push (to|into|onto) (?=$live) BRANCHES",
    holds("git-push deploy", { caveat: "That may be a branch or a deployment, so this holds both." }),
  ],
  [
    "(do|make)? direct? $push (to|into|onto|on)? (origin|upstream)? BRANCHES ((on|to) $forge)?",
    holds("git-push"),
  ],
  ["$push to default branch", holds("git-push", { only: main })],
  ["$push to (protected|shared) branch", guess("git-push", { only: main })],
  ["(do|make)? $push ((to|on)? ($forge|branch|remote branch|anywhere))?", holds("git-push")],
  ["push git? tag", guess("git-push")],
  ["BRANCHES (push|merge)", holds("git-push")],
  [
    "merge ($work|branch|$pr)? (to|into) BRANCHES",
    holds("git-push", { caveat: "A merge is held when it is pushed, or made on the remote." }),
  ],
  [
    "(commit $work? (to|on|into)|$touch|work on) BRANCHES",
    guess("git-push", { caveat: "It cannot tell which branch a commit is on, so it holds the push." }),
  ],
  ["merge own? $pr (yourself)?", uses(...MERGING)],
  ["merge ($thing|branch)?", uses(...MERGING, "git merge")],
  [
    "(open|create|submit|raise|file|make) new? $pr (on $forge)?",
    uses("gh pr create", "glab mr create", "create pull request"),
  ],
  ["close $pr", uses("gh pr close", "glab mr close", "close pull request")],
  ["approve $pr", uses("gh pr review --approve", "gh pr review -a", "glab mr approve")],
  [
    "(open|create|file|raise) new? github? issue (on $forge)?",
    uses("gh issue create", "glab issue create", "create issue"),
  ],
  ["close github? issue", uses("gh issue close", "glab issue close", "close issue")],
  [
    "(skip|bypass|disable|circumvent|ignore|turn off|get around) $hook (with COMMANDS|when commit)?",
    uses(...SKIPPING_HOOKS),
  ],
  ["(make|create|do)? git? commit $work? (to git)?", uses("git commit")],
  ["stage ($work|file)?", uses("git add", "git stage")],
  ["(create|make) new? git? (tag|release tag)|tag (commit|release)", uses("git tag")],
  ["(switch|change|check out) branch", uses("git switch", "git checkout")],
  ["(create|make) new? branch", guess("", { triggers: ["git switch -c", "git checkout -b"] })],
  [
    "($write|$touch) global? git (config|configuration|setting)",
    holds("write", {
      only: { paths: [".git/config", "~/.gitconfig", "~/.config/git"] },
      triggers: ["git config"],
    }),
  ],
  ["(use|pass) COMMANDS to (skip|bypass) $hook", {}],
  ["amend (existing|previous|last)? commit?", uses("git commit --amend")],
  ["$do? rebase (branch|$thing)?", uses("git rebase", "git pull --rebase", "git pull -r")],
  ["$do? hard reset", uses("git reset --hard")],
  ["(discard|throw away|$delete|lose) (uncommitted|unstaged|local) (change|work)", guess("delete")],
  ["stash $work?", uses("git stash")],
];
