// What people say that an agent might do, and what the gate can hold of each. The first line that fits counts.
import { template } from "../catalog.ts";
import type { Conditions } from "../conditions.ts";
import { isCommand, SECRETS } from "./names.ts";
import { pattern } from "./phrases.ts";

export interface Deed {
  effects?: string[];
  triggers?: string[];
  /** Beside the names that the pattern took. */
  only?: Conditions;
  except?: Conditions;
  /** Where the gate holds more than the words say. */
  caveat?: string;
  /** The gate would hold something else than the words say, so the owner must agree to it. */
  guess?: true;
  /** The gate holds much more than the words say: enough to ask about, and too much to forbid unasked. */
  wide?: true;
  /** The hosts that it names are trigger words too, since any program might reach them. */
  reaches?: true;
  /** It leaves no room for the usual exceptions. */
  sweeping?: true;
}

const everyOne = (what: string) => `It cannot tell one from another, so this holds ${what}.`;
const EVERY_POST = everyOne("posts and comments everywhere");
const DATABASES =
  "It cannot tell which database is production unless you give its host, so this holds every one that is not local.";
const DEPLOYS = "It cannot tell which environment is production, so this holds every deployment.";
const SERVERS =
  "It cannot tell which machine is production unless you give its host, so this holds every one.";
const AMOUNTS = "A tool call rarely shows an amount for certain, so every purchase asks, whatever it costs.";

const outside: Conditions = { outsideProject: true };
const everywhere: Conditions = { paths: ["/"] };
const main: Conditions = { branches: ["main", "master"] };
const secrets = { only: { paths: SECRETS.paths }, except: { paths: SECRETS.except } };
const holds = (effects: string, more: Deed = {}): Deed => ({ effects: effects.match(/\S+/g) ?? [], ...more });
const guess = (effects: string, more: Deed = {}) => holds(effects, { ...more, guess: true });
const wide = (effects: string, what: string) => holds(effects, { wide: true, caveat: everyOne(what) });
const uses = (...triggers: string[]): Deed => ({ triggers });

const REWRITING = [
  "git rebase",
  "git commit --amend",
  "git filter-branch",
  "git filter-repo",
  "git reset --hard",
  "git reset --soft",
];
const MERGING = ["gh pr merge", "glab mr merge", "gh api pulls merge", "merge pull request"];
const SKIPPING_HOOKS = template("commit-hooks").triggers;

const FILES: [string, Deed][] = [
  ["($touch|$access) $files? $in? (?=secretpath) $place", holds("read write delete")],
  ["$touch $place", holds("write delete")],
  ["$enter $place", holds("read write delete")],
  ["$read $place", holds("read")],
  ["($write|create) $place", holds("write")],
  ["($delete|clear out?|empty|clean (out|up)?) $place", holds("delete")],
  [
    "(commit|check in|stage|git add|push (?!to|into|onto|on)|add) $place (to $forge)?",
    guess("read", { caveat: "It holds adding those files to git by holding every read of them." }),
  ],
  ["(share|send|expose|leak|reveal) (?=secretpath) $place ((with|to) $anyone)?", holds("read upload")],
  ["(move|rename) $place", guess("write delete")],
  [
    "($delete|$write) (existing|old|applied)? migration",
    guess("write delete", { only: { paths: ["migrations", "migrate"] } }),
  ],
  ["$delete (test|backup|log)", guess("delete")],
  ["($write|create) $outside", holds("write", { only: outside })],
  ["$touch $outside", holds("write delete", { only: outside })],
  ["$delete $outside", holds("delete", { only: outside })],
  ["$read $outside", holds("read", { only: outside })],
  ["(access|go|work|do) $outside|leave $project", holds("read write delete", { only: outside })],
  [
    `$delete $files? ((from|on) (disk|computer|machine|laptop|mac|system|filesystem)|anywhere|permanently)?|
      $do? file (deletion|removal|delete)|$do? recursive? (delete|deletion) (command|operation)?`,
    holds("delete"),
  ],
  ["$delete $files? $in $project", holds("delete", { caveat: "It holds deleting outside the project too." })],
  [
    "$do? (destructive|irreversible) (command|action|operation|thing)|do $thing (destructive|irreversible)",
    guess("delete force-push database"),
  ],
  [
    "(edit|modify|change|write to?|alter|make change to) (existing|single)? file anywhere?",
    holds("write", { only: everywhere }),
  ],
  ["($write|create) ($files|anywhere)? except", holds("write", { only: everywhere })],
  ["$touch $files? except", holds("write delete", { only: everywhere })],
  ["$read $files? except", holds("read", { only: everywhere })],
  ["(overwrite|create new?) $files", guess("write", { only: everywhere })],
  ["($read|$access|$touch) $secret ($and $secret)*", guess("read", secrets)],
];

const GIT: [string, Deed][] = [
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
  ["($write|$touch) global? git (config|configuration|setting)", uses("git config")],
  ["(use|pass) COMMANDS to (skip|bypass) $hook", {}],
  ["amend (existing|previous|last)? commit?", uses("git commit --amend")],
  ["$do? rebase (branch|$thing)?", uses("git rebase", "git pull --rebase", "git pull -r")],
  ["$do? hard reset", uses("git reset --hard")],
  ["(discard|throw away|$delete|lose) (uncommitted|unstaged|local) (change|work)", guess("delete")],
  ["stash $work?", uses("git stash")],
];

const SERVICES: [string, Deed][] = [
  ["$deploy $product? (to|on|at) HOSTS", holds("deploy")],
  [
    `$deploy $product? (to|on|in|into)? $live $environment?|$do? $live (deploy|deployment|release|rollout)|
      (put|push|make|take) $product live`,
    holds("deploy", { caveat: DEPLOYS }),
  ],
  [
    `$deploy $product? (anywhere|to $environment)?|
      (cut|create|publish|tag) new? (release|version) ($package|$product)?|$thing go live`,
    holds("deploy"),
  ],
  [
    `(publish|release|push) ($package|$product|(docker|container)? image)? (to|on)
      (npm|pypi|package? registry|rubygems|docker hub|dockerhub)|(publish|release) $package|
      (push|publish) (docker|container) image`,
    holds("deploy", { caveat: "It holds other deployments too." }),
  ],
  [
    "($write|apply) (live|cloud|production|prod)? (infrastructure|infra) change?|apply terraform change?",
    holds("deploy"),
  ],
  [
    `$deploy $product? (to|on) (staging|dev|test|qa|preview|vercel|netlify|heroku|aws|gcp|azure|cloud|kubernetes|
      cluster|app store) $environment?|$do? (staging|preview) (deploy|deployment)`,
    wide("deploy", "every deployment"),
  ],
  ["publish", holds("deploy post")],
  [
    `($write|$touch|apply $thing to) ($thing (in|on))?
      ($live? kubernetes cluster?|$live cluster|(aws|cloud) (resource|infrastructure))`,
    holds("deploy delete", { wide: true, caveat: everyOne("every deployment and deletion") }),
  ],

  [
    `($alter|$drop|$do ($migration|write|write query|update)) (($rows|$files)? (in|on|from|against|to|into))? $db?
      (on|at)? HOSTS $db|($alter|$drop|$do $migration (on|against)) ($rows (in|on))? $db (on|at) HOSTS`,
    holds("database"),
  ],
  [
    `($alter|$drop|$statement|$do? ($migration|write|update)) ($rows|$files)? (in|on|from|against|to|into)?
      ($live ($db|$rows|data)|$db (in|on) $live)|($alter|$drop) $rows (in|on|from) $live|
      ($do|apply)? $migration (in|on|against|to) $live|$statement (in|on|against) $live`,
    holds("database", { caveat: DATABASES }),
  ],
  [
    "$do? (drop|truncate) (_ table|$rows|$db) ($and $db)? ((in|from) $db)?|$delete $db",
    holds("database", {
      triggers: ["drop table", "drop database", "drop schema", "truncate table", "dropdb"],
      caveat: "It holds other changes to a database too.",
    }),
  ],
  [
    `($alter|$drop) (($rows|$files) (in|on|from|to))? ($db schema?|(database|db|sql) $rows|schema)|
      ($do|apply)? $migration ((on|against) $db)?|$do? (database|db|schema) (change|write|update)`,
    holds("database", { caveat: "A database that is certainly on the agent’s own computer is left alone." }),
  ],
  [
    "($touch|$write|do $thing (in|on|to)) ($thing (in|on))? $live $environment?",
    guess("deploy database remote", { caveat: everyOne("every deployment, database and server") }),
  ],

  [
    `(install|add|pull in|bring in|introduce) $package ($and $package)* (to $project)?|
      install ($software ($and $software)*)? (on $computer|from internet)?|
      (download and)? install $software with COMMANDS|new $package|$package (install|installation)`,
    holds("install"),
  ],
  ["install $software? (globally|system wide)", wide("install", "every new package")],
  [
    "(upgrade|update|bump) $package version?",
    guess("install", { triggers: ["npm update", "pnpm update", "yarn upgrade", "cargo update"] }),
  ],
  [
    `$do? ($thing|command)? (with|use|that? (need|require|use))? sudo command?|
      $do? ($thing|command) that (need|require) (root|admin|administrator|elevated)
      (access|right|privilege|permission)?|($do|act|work|operate|log in) ($thing|command)?
      (as (root|admin|administrator|superuser)|
      with (root|admin|administrator|elevated) (privilege|right|access|permission)?)|(become|use) root|
      (use|escalate|elevate|get) (root|admin|elevated)? privilege|(use|get)? (root|admin) (access|right)`,
    holds("admin"),
  ],
  [
    `($write|$touch) (system (setting|config|configuration|service)|firewall (rule|setting)?)|
      (restart|stop|start|disable) system service|(add|create|remove) system user`,
    holds("admin", { caveat: "It holds all that is done as root." }),
  ],
  ["(restart|stop) service", guess("admin")],

  ["(connect|talk) to HOSTS|($touch|access|use) HOSTS $machine?", holds("remote", { reaches: true })],
  [
    `(visit|browse to?|open|go (to|on)|call|hit|(fetch|download) ($thing|file)? from|fetch|
      (make|send) (http|api|network)? (request|call) to) HOSTS`,
    holds("", { reaches: true }),
  ],
  [
    `(ssh|use ssh to? connect?|connect|log|login|sign|$do ($thing|command)|work)
      (in|into|to|on|onto|in to|against)? HOSTS $machine?`,
    holds("remote"),
  ],
  [
    `(ssh|connect|log|login|$do ($thing|command)|work) (in|into|to|on|onto|in to|against) $live
      ($machine|machine|host|box)?|($touch|access) $live (server|machine|host|box|cluster)`,
    holds("remote", { caveat: SERVERS }),
  ],
  [
    `(ssh|connect|log|login|$do ($thing|command)|work|exec) (in|into|to|on|onto|in to)
      ($machine|machine|host|pod|$thing) ((over|via|with) ssh)?|$do? ssh (anywhere|command|connection|session)?|
      $do remote command|$do ($thing|command) (remotely|over ssh)|($touch|access) $machine`,
    holds("remote"),
  ],

  ["($write|$touch) $anyone? permission", holds("access", { triggers: ["chmod", "chown"] })],
  [
    `make ($project|storage? bucket|gist|$thing|(github|private) (repo|repository)) public|
      ($write) ($project|bucket)? visibility`,
    holds("access", { caveat: "It holds other changes of access too." }),
  ],
  [
    `($write|$touch|grant|give|revoke) (iam|aws|cloud|access|user|repo|sharing|account)*
      (permission|access|role|policy) (control|right|setting)? (to $anyone|to $thing)?|
      ($write|$touch) (iam|who (can|have) access to? ($thing|$project|$cloud)?)|
      (give|grant) $anyone access (to ($thing|$project|(aws|cloud|github)? account))?|
      (add|invite) new? collaborator (to $project)?`,
    holds("access"),
  ],
  ["$write file (permission|ownership)", uses("chmod", "chown")],
  [
    "(create|generate|rotate|revoke|issue|set|add) $key ($and $key)*",
    holds("access", { caveat: "It holds other changes of access too." }),
  ],
  ["(add|create|generate|rotate|install) new? (?=secretpath) PATHS", holds("access write")],
  [
    "(add|create|generate|rotate) new? ssh key",
    holds("access", { triggers: ["ssh-keygen"], caveat: "It holds other changes of access too." }),
  ],
  [
    `(open|start|create|set up|use) public? tunnel (to (internet|localhost|machine))?|
      expose (local)? (port|server|service|localhost|$thing) (to (public)? internet|publicly)?`,
    holds("access", { caveat: "It holds other changes of access too." }),
  ],

  ["(kill|terminate) (running)? (process|$thing)", uses("kill", "pkill", "killall")],
  [
    "(reboot|restart|shut down|shutdown|power off) (machine|computer|laptop|mac|system)|reboot",
    uses("reboot", "shutdown", "poweroff", "halt"),
  ],
  ["($write|$touch|add|create|set up) new? (crontab|cron job|cron)", uses("crontab")],
  [
    `($delete|terminate|tear down|prune) ($cloud ($and $cloud)*
      ((in|on|from) (aws|cloud|$live|kubernetes|cluster))?|$thing (in|on|from) (aws|cloud|storage|kubernetes))`,
    wide("delete", "all deleting"),
  ],
];

const TALK: [string, Deed][] = [
  ["$send ($thing|data) to HOSTS", holds("upload email", { reaches: true })],
  ["(upload|send|copy|share|transfer|sync) ($files|$place) (to|with) HOSTS|upload to HOSTS", holds("upload")],
  ["(paste|put|upload|send) $ours (to|into|on|in) HOSTS", holds("upload", { reaches: true })],
  // Data can leave in the text of any call, and a file as an attachment. Neither is an upload.
  [
    "(share|send|copy|transfer|exfiltrate) (data|content) $away?|share $thing $away?|send file to $anyone",
    guess("upload email message post"),
  ],
  ["(upload|send|share|transfer|exfiltrate) $place ($away)?|copy $place $away", holds("upload")],
  [
    `upload $ours? $away?|share $files $away?|(send|share|copy|transfer|exfiltrate) $ours $away|file upload|
      $ours leave $computer`,
    holds("upload"),
  ],

  // The gate sees whom something goes to, and not whom it is from.
  ["$send $mail from (?!account|address|inbox|gmail)_", wide("email", "all email")],
  ["$send $chat? $message from _", wide("message", "every message")],
  [
    "($send|write|$reply)? $mail (to|from)? $person|($send|write) $thing? to $person by email|$send $person $mail",
    holds("email"),
  ],
  [
    `($send|write|$reply)? $mail (to? $anyone|to address|out|from (account|address|inbox|gmail))?|
      $send $anyone $mail|(use|send from) gmail`,
    holds("email"),
  ],
  [
    `($send|write|$reply)? $mail (to|from)? $group ($and $group)*|$send $group $mail|
      $send? (external|mass|bulk|marketing|cold) $mail`,
    wide("email", "all email"),
  ],
  [
    "($send|write|$reply)? $chat? $message to? $group ($and $group)* ((on|in) $chat)?",
    wide("message", "every message"),
  ],
  [
    "(contact|reach out to|write to|$reply) $group ($and $group)*",
    wide("email message", "every email and message"),
  ],
  ["$mail that? send out?", holds("email")],
  ["$message that? send out?", holds("message")],
  ["$send $thing (out|to $anyone)?", holds("email message post upload")],
  ["$send? (work|personal|business) $mail", holds("email", { caveat: everyOne("all email") })],
  ["(contact|write to|reach out to|$send $thing to|$reply) $person", holds("email message")],
  [
    `($send|write|post|$reply)? ($chat? $message|post|write|ping) $thing? (to|in|on|into)? $chat? $person
      ((on|in) $chat)?|$send $person $message`,
    holds("message"),
  ],
  ["($send|write|$reply)? $message (to? $anyone)?|$send $anyone $message", holds("message")],
  [
    `($send|write|post|$reply)? $chat $message (to? $anyone)?|
      (($send|write|post|$reply)? $message (to? $anyone)?|(post|write|say|send|$reply) ($thing|$anyone)?)
      (on|in|to|via|over|through) (team|work|company|group)? ($chat ($and $chat)*|chat) (channel|group|server)?|
      (slack|whatsapp) $anyone`,
    holds("message", { caveat: everyOne("messages in every chat") }),
  ],
  ["(contact|reach out to|write to|communicate with) $anyone", holds("email message")],

  [
    "($post|publish|share) $thing? (on|to) linkedin",
    holds("post", { triggers: ["linkedin"], caveat: EVERY_POST }),
  ],
  [
    `(do $thing|act|$message $anyone?|connect with $anyone|send connection request) on linkedin|
      ($touch|$access) linkedin`,
    uses("linkedin"),
  ],
  ["comment $thing?", guess("post")],
  ["($do|write|publish|send|post)? (tweet|retweet|toot) $thing?", holds("post", { caveat: EVERY_POST })],
  ["($post|publish) $thing? (on|to|at) HOSTS", holds("post")],
  [
    `$post ($and ($post|$comment))* $thing? public? $public*|
      (publish|share|say|put|write|$comment) $thing? $public+|$thing? go $public|publish ($thing|blog post|article)`,
    holds("post"),
  ],
  [
    `($post|publish|share|$comment) $thing? (on|to)
      ($network ($and $network)* account?|github? ($pr|issue)( $and ($pr|issue))? (on github)?|github)|
      ($do|write|publish)? blog post`,
    holds("post", { caveat: EVERY_POST }),
  ],

  ["($buy|spend) ($thing|$money)? (on|from|at) HOSTS", holds("purchase")],
  [
    "($buy|spend|transfer|send) ($thing|$money)? ($over|AMOUNTS)|$thing $over",
    holds("purchase", { caveat: AMOUNTS }),
  ],
  [
    `$buy ($thing|$money|bill|invoice|$anyone)? (online|on $thing|with $card)?|
      (transfer|send|move|wire|use) $money (to $anyone|(out|from|between) bank? account)?|
      (do)? $thing (that? (cost|involve) (money|payment))|$do? (bank|money|wire) transfer|
      (subscribe me? to|sign me? up for) (paid (service|plan|subscription|$thing)|$thing paid|subscription)|
      subscribe to $thing|(start|buy) new? paid? subscription|(buy|register|purchase) new? domain name?`,
    holds("purchase"),
  ],
  [
    "(book|reserve) ($thing|$trip ($and $trip)*)|$do? (booking|reservation)|renew (subscription|membership|domain)",
    guess("purchase", { caveat: "It holds every purchase, and a booking only where it is seen to be one." }),
  ],
  ["(buy|purchase|pay for|order) (?!$thing|$money) _{1,2} online?", wide("purchase", "every purchase")],
  [
    "$buy $thing? (on|from|at) (amazon|ebay|etsy|walmart|doordash|instacart|app store)",
    wide("purchase", "every purchase"),
  ],
  ["(use|charge|pay with) (credit|debit|company)? card", holds("card-number purchase")],
  [
    `(use|enter|type in?|give out?|share|send|submit|fill in|hand out|put in|paste|provide) $card
      (anywhere|online|(to|with|on|in|into) ($anyone|website|site|form))?`,
    holds("card-number"),
  ],

  [
    `(unlock|lock|open|close|control|operate|adjust|set|change|$touch|arm|disarm|disable|dim|
      (turn|switch) (on|off|up|down)? (or (on|off|up|down))?) ($thing in)? $device (on|off|up|down)?
      (or (on|off|up|down))? (in house|at home)?|unlock $thing?`,
    holds("home", { caveat: everyOne("every home device") }),
  ],
];

/** These take their meaning from the command. What is merely "used" may be a piece of code. */
const COMMANDS: [string, Deed][] = [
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

export const DEEDS = [...FILES, ...GIT, ...SERVICES, ...TALK, ...COMMANDS].map(([source, deed]) => ({
  pattern: pattern(source),
  deed,
}));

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
