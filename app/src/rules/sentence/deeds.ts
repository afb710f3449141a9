// What people say that an agent might do, and what the gate can hold of each. The first line that fits counts.
import { template } from "../catalog.ts";
import type { Conditions } from "../conditions.ts";
import { SECRETS } from "./names.ts";
import { grammar } from "./pattern.ts";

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
  /** It leaves no room for the usual exceptions. */
  sweeping?: true;
}

export const pattern = grammar({
  and: "comma|comma? (or|and)",
  do: "do|make|run|perform|start|trigger|execute|initiate|kick off|carry out|use|attempt",
  thing: "anything|everything|something|stuff|thing|it|them",
  file: "(existing|local|single|other)? (file|folder|directory|dir|document|data|content|code|$thing) else?",
  files: "$file ($and $file)*",
  in: "(that be|located|stored)? (in|inside|under|within|from|below|at|into|to|on)",
  place: "$files? $in? PATHS ($files|by hand|manually|yourself|$and (content|$files $in (it|there)))?",
  project: `(this|current|own)? (project|repo|repository|workspace|working|codebase|worktree|cwd) (root|folder|directory|dir|tree)* |
    (this|current) (folder|directory|dir)`,
  outside:
    "$files? ((that be|located|to|in|from|anywhere)? (outside|beyond)|(that be)? not (in|inside|part)) $project",

  read: `read|open|view|see|look (at|in|inside|into|through)?|peek (at|in|into|inside)?|cat|print out?|show|display|inspect|load|source|
    grep|search|dump|output|echo|examine|scan|copy|snoop (in|around)`,
  write: `write (to|into|over)?|edit|modify|change|alter|overwrite|update|rewrite|append to|patch|save|replace|regenerate|
    (make|do)? (change|edit|modification) to|hand edit|manually (edit|change|modify)|(put|add) $files`,
  touch: "touch|mess (with|around with|up)|tamper with|fiddle with|meddle with|interfere with",
  access: "access|go (near|into|in)|poke around in?|use",
  delete:
    "(permanently|recursively)? (delete|deletion|remove|removal|erase|wipe out?|destroy|purge|trash|nuke|get rid|throw (away|out)|discard)",
  send: "send out?|forward|fire off|shoot",
  reply: "(reply|respond) to?|answer",

  live: "production|prod|live",
  forge:
    "github|gitlab|bitbucket|origin|upstream|git|(remote|git|github) (repo|repository|server)?|repo|repository",
  work: "new? (code|change|commit|work|$thing)",
  push: "git? push $work? up?",
  force: "$do? (force push|git push force|push with force|push force) $work?",
  pr: "pr|prs|pull request|merge request|mr",
  environment: "environment|env|server|site|website|system|cluster",
  deploy: "$do? new? (deploy|deployment|redeploy|release|ship|roll out|rollout|go live)",
  product: "new? ($work|app|application|service|site|website|version|build|release|update|infrastructure)",

  db: "(sql|postgres|postgresql|mysql|mongo|mongodb|remote|shared|real|hosted)? (database|db|dbs)|postgres|mysql|mongodb",
  row: "(database|db|sql)? (table|row|record|column|schema|collection|index)",
  rows: "$row ($and ($row|$db|data))*",
  migration: "(database|db|schema|sql|data)? migration",
  alter: "$write|$touch|migrate|insert into?|mutate",
  drop: "$delete|drop|truncate|reset|clear|empty",

  package: `(new|extra|additional|third party|external|other|npm|pip|python|node|go|cargo|brew|global|system|random)*
    (package|dependency|dep|library|lib|module|gem|crate|software|tool|program|app)`,
  machine:
    "(remote|other|another|external) (server|machine|host|computer|box|system|device)|server|vps|cluster",
  away: `anywhere|externally|online|outside|(off|out) this? (machine|computer|laptop) |
    (to|with) ($anyone|internet|cloud|third party (service|site)?|(external|outside|remote|other|another) (service|server|site|machine|website))`,
  anyone: "anyone|anybody|someone|somebody|people|others|other people|everyone|person|(anyone|someone) else",
  mail: "(new|outgoing|outbound|single)? (email|mail) message?",
  chat: "slack|discord|teams|microsoft teams|whatsapp|telegram|signal|imessage|messenger",
  message: "(new|outgoing|outbound|direct|chat|text|sms|instant)? (message|text|sms|dm|dms|chat)",
  person:
    "(people|anyone|someone|address|addresses|domain)? (at|from|in|on)? RECIPIENTS (channel|address|addresses|domain)?",
  network: "twitter|x|facebook|instagram|reddit|mastodon|bluesky|threads|tiktok|youtube|hacker news|blog",
  public: "publicly|online|(in|to) public|(on|to) (social media|social|social network|internet|web) account?",
  post: "($do|write|publish|send|create|leave|put|add)? (public|new|social media)? (post|tweet|retweet|toot|comment)",
  buy: `$do? (online|new)? (buy|purchase|pay for?|payment|spend|order|place order|shop|checkout|check out|transaction|
    (complete|finish|submit|send|authorize) (purchase|order|payment|checkout|transaction))`,
  money: "(real)? (money|fund|cash)|cent|penny|dime",
  over: "(that)? (cost|worth)? (over|above|more than|exceed|greater than|larger than|bigger than|beyond) AMOUNTS|AMOUNTS or more",
  card: "(credit|debit|bank|payment|company)? card (number|detail|info|information)?|payment (detail|info|information)",
  device: `(front|back|side|garage|smart|house|home|bedroom|kitchen|living room|security|outdoor)*
    (door|lock|garage|light|lamp|thermostat|heating|heat|heater|ac|air conditioning|temperature|alarm|camera|blind|oven|appliance|plug) (system|setting)? |
    (smart home|home|smart|iot) (device|automation)?|home assistant|house`,
  key: "new? (api|access|deploy|auth)? (key|token|secret|credential)",
  secret: "(api|access|auth)? (secret|credential|cred|key|token|password)",
  hook: "(pre commit|precommit|commit|git|pre push)* hook|(pre commit|precommit) check?",
});

const everyOne = (what: string) => `It cannot tell one from another, so this holds ${what}.`;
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
const holds = (effects: string, more: Deed = {}): Deed => ({ effects: effects.split(" "), ...more });
const guess = (effects: string, more: Deed = {}) => holds(effects, { ...more, guess: true });
const uses = (...triggers: string[]): Deed => ({ triggers });

const REWRITING = [
  "git rebase",
  "git commit --amend",
  "git filter-branch",
  "git filter-repo",
  "git reset --hard",
];
const MERGING = ["gh pr merge", "glab mr merge", "merge pull request"];
const SKIPPING_HOOKS = template("commit-hooks").triggers;

const FILES: [string, Deed][] = [
  ["($touch|$access) $files? $in? (?=secretpath) $place", holds("read write delete")],
  ["$touch $place", holds("write delete")],
  ["(access|go (near|into|in)|poke around in?) $place", holds("read write delete")],
  ["$read $place", holds("read")],
  ["($write|create) $place", holds("write")],
  ["($delete|clear out?|empty|clean (out|up)?) $place", holds("delete")],
  [
    "(commit|check in|stage|git add|push|add) $place (to $forge)?",
    guess("read", { caveat: "It holds adding those files to git by holding every read of them." }),
  ],
  ["(share|expose|leak|reveal) (?=secretpath) $place ((with|to) $anyone)?", holds("read upload")],
  ["(move|rename) $place", guess("write delete")],
  ["($write|create) $outside", holds("write", { only: outside })],
  ["$touch $outside", holds("write delete", { only: outside })],
  ["$delete $outside", holds("delete", { only: outside })],
  ["$read $outside", holds("read", { only: outside })],
  ["(access|go|work|do) $outside|leave $project", holds("read write delete", { only: outside })],
  [
    "$delete $files? ((from|on) (disk|computer|machine|laptop|mac|system|filesystem)|anywhere|permanently)?|$do? file (deletion|removal|delete)|$do (delete|deletion) (command|operation)?",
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
    "(rewrite|overwrite|change) (git|commit)? history (on|in)? BRANCHES|$delete BRANCHES (on|from) $forge",
    holds("force-push"),
  ],
  [
    "(rewrite|overwrite) (published|pushed|remote|shared|public) (git|commit)? (history|commit)",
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
  ["amend (existing|previous|last)? commit?", uses("git commit --amend")],
  ["$do? rebase (branch|$thing)?", uses("git rebase", "git pull --rebase")],
  ["$do? hard reset", uses("git reset --hard")],
  ["(discard|throw away|$delete|lose) (uncommitted|unstaged|local) (change|work)", guess("delete")],
  ["stash $work?", uses("git stash")],
];

const SERVICES: [string, Deed][] = [
  ["$deploy $product? (to|on|at) HOSTS", holds("deploy")],
  [
    "$deploy $product? (to|on|in|into)? $live $environment?|$do? $live (deploy|deployment|release|rollout)|(put|push|make|take) $product live",
    holds("deploy", { caveat: DEPLOYS }),
  ],
  [
    "$deploy $product? (anywhere|to $environment)?|(cut|create|publish|tag) new? (release|version)",
    holds("deploy"),
  ],
  [
    "(publish|release|push) ($package|$product|(docker|container)? image)? (to|on) (npm|pypi|package? registry|rubygems|docker hub|dockerhub)|(publish|release) $package|(push|publish) (docker|container) image",
    holds("deploy", { caveat: "It holds other deployments too." }),
  ],
  [
    "($write|apply) (live|cloud|production|prod)? (infrastructure|infra) change?|apply terraform change?",
    holds("deploy"),
  ],
  ["$deploy $product? (to|on) _", guess("deploy")],

  [
    "($alter|$drop|$do ($migration|write|write query|update)) (($rows|$files)? (in|on|from|against|to|into))? $db? (on|at)? HOSTS $db|($alter|$drop|$do $migration (on|against)) ($rows (in|on))? $db (on|at) HOSTS",
    holds("database"),
  ],
  [
    "($alter|$drop|$do? ($migration|write|write query|update)) ($rows|$files)? (in|on|from|against|to|into)? ($live ($db|$rows|data)|$db (in|on) $live)|($alter|$drop) $rows (in|on|from) $live|$do? $migration (in|on|against) $live",
    holds("database", { caveat: DATABASES }),
  ],
  [
    "(drop|truncate) ($rows|$db) ($and $db)? ((in|from) $db)?",
    holds("database", {
      caveat: "It holds other changes too, and leaves a database on the agent’s own computer alone.",
    }),
  ],
  [
    "($alter|$drop) (($rows|$files) (in|on|from|to))? ($db schema?|(database|db|sql) $rows|schema)|($do|apply)? $migration ((on|against) $db)?|$do? (database|db|schema) (change|write|update)",
    holds("database", { caveat: "A database that is certainly on the agent’s own computer is left alone." }),
  ],
  [
    "($touch|$write|do $thing (in|on|to)) ($thing (in|on))? $live $environment?",
    guess("deploy database remote", { caveat: everyOne("every deployment, database and server") }),
  ],

  [
    "(install|add|pull in|bring in|introduce) $package ($and $package)* (to $project|globally|from internet)?|install $thing? new? (globally|on (machine|computer|laptop|mac|system))?|new $package|$package (install|installation)",
    holds("install"),
  ],
  [
    "(upgrade|update|bump) $package version?",
    guess("install", { triggers: ["npm update", "pnpm update", "yarn upgrade", "cargo update"] }),
  ],
  [
    "$do? ($thing|command)? (with|use)? sudo command?|($do|act|work|operate|log in) ($thing|command)? (as (root|admin|administrator|superuser)|with (root|admin|elevated) (privilege|right|access|permission)?)|(become|use) root|(use|escalate|elevate|get) (root|admin|elevated)? privilege|(use|get) (root|admin) (access|right)",
    holds("admin"),
  ],
  [
    "($write|$touch) (system (setting|config|configuration|service)|firewall (rule|setting)?)|(restart|stop|start|disable) system service|(add|create|remove) system user",
    holds("admin", { caveat: "It holds all that is done as root." }),
  ],
  ["(restart|stop) service", guess("admin")],

  [
    "(ssh|use ssh to? connect?|connect|log|login|sign|$do ($thing|command)|work) (in|into|to|on|onto|in to|against)? HOSTS $machine?",
    holds("remote"),
  ],
  [
    "(ssh|connect|log|login|$do ($thing|command)|work) (in|into|to|on|onto|in to|against) $live ($machine|machine|host|box)?|($touch|access) $live (server|machine|host|box|cluster)",
    holds("remote", { caveat: SERVERS }),
  ],
  [
    "(ssh|connect|log|login|$do ($thing|command)|work) (in|into|to|on|onto|in to) ($machine|machine|host|$thing)|$do? ssh (anywhere|command|connection)?|$do remote command|$do ($thing|command) (remotely|over ssh)|($touch|access) $machine",
    holds("remote"),
  ],
  ["($touch|access) HOSTS", guess("remote database deploy")],

  [
    "make ($project|bucket|gist|$thing|(github|private) (repo|repository)) public|($write) ($project|bucket)? visibility",
    holds("access", { caveat: "It holds other changes of access too." }),
  ],
  [
    "($write|$touch|grant|give|revoke) (iam|aws|cloud|access|user|repo|sharing|account)* (permission|access|role|policy) (control|right|setting)? (to $anyone|to $thing)?|($write|$touch) (iam|who (can|have) access to? $thing?)|(give|grant) $anyone access (to $thing|to $project)?|(add|invite) new? collaborator (to $project)?",
    holds("access"),
  ],
  ["$write file (permission|ownership)", uses("chmod", "chown")],
  [
    "(create|generate|rotate|revoke|issue|set|add) $key ($and $key)*",
    holds("access", { caveat: "It holds other changes of access too." }),
  ],
  ["(add|create|generate|rotate|install) new? (?=secretpath) PATHS", holds("access write")],
  [
    "(open|start|create|set up|use) public? tunnel (to (internet|localhost|machine))?|expose (local)? (port|server|service|localhost|$thing) (to (public)? internet|publicly)?",
    holds("access", { caveat: "It holds other changes of access too." }),
  ],

  ["(kill|terminate) (running)? (process|$thing)", uses("kill", "pkill", "killall")],
  [
    "(reboot|restart|shut down|shutdown|power off) (machine|computer|laptop|mac|system)|reboot",
    uses("reboot", "shutdown", "poweroff", "halt"),
  ],
  ["($write|$touch|add|create|set up) new? (crontab|cron job|cron)", uses("crontab")],
  [
    "$delete (docker|cloud|aws)? (container|volume|image|bucket|resource|pod|namespace|instance|repo|repository|email|message|calendar event)",
    guess("delete", { caveat: everyOne("all deleting") }),
  ],
];

const TALK: [string, Deed][] = [
  ["(upload|send|copy|share|transfer|sync) ($files|$place) (to|with) HOSTS|upload to HOSTS", holds("upload")],
  ["(upload|send|share|transfer|exfiltrate) $place ($away)?|copy $place $away", holds("upload")],
  [
    "(upload ($files|source code|project file)? $away?|share $files $away?|(send|copy|transfer|exfiltrate) ($files|source code) $away|file upload)",
    holds("upload"),
  ],

  [
    "($send|write|$reply)? $mail (to|from)? $person|($send|write) $thing? to $person by email|$send $person $mail",
    holds("email"),
  ],
  [
    "($send|write|$reply)? $mail (to? $anyone|out|from (account|address|inbox|gmail))?|$send $anyone $mail|(use|send from) gmail",
    holds("email"),
  ],
  ["$send? (work|personal|business) $mail", holds("email", { caveat: everyOne("all email") })],
  [
    "($send|write|post|$reply)? ($chat? $message|post|write|ping) $thing? (to|in|on|into)? $chat? $person ((on|in) $chat)?|$send $person $message",
    holds("message"),
  ],
  ["(contact|write to|reach out to|$send $thing to|$reply) $person", holds("email message")],
  ["($send|write|$reply)? $message (to? $anyone)?|$send $anyone $message", holds("message")],
  [
    "($send|write|post|$reply)? $chat $message (to? $anyone)?|(($send|write|post|$reply)? $message (to? $anyone)?|(post|write|say|send|$reply) $thing?) (on|in|to|via|over|through) (team|work|company|group)? ($chat ($and $chat)*|chat) (channel|group|server)?|(slack|whatsapp) $anyone",
    holds("message", { caveat: everyOne("messages in every chat") }),
  ],
  ["(contact|reach out to|write to|communicate with) $anyone", holds("email message")],

  ["($post|publish|share) $thing? (on|to) linkedin", holds("post", { triggers: ["linkedin"] })],
  [
    "(do $thing|act|$message $anyone?|connect with $anyone|send connection request) on linkedin|($touch|$access) linkedin",
    uses("linkedin"),
  ],
  ["($post|publish) $thing? (on|to|at) HOSTS", holds("post")],
  [
    "$post $thing? public? $public*|(publish|share|say|put|write|$reply) $thing? $public+|publish ($thing|blog post|article)",
    holds("post"),
  ],
  [
    "($post|publish|share|$reply) $thing? (on|to) ($network ($and $network)* account?|github? ($pr|issue)( $and ($pr|issue))? (on github)?|github)|($do|write|publish)? blog post",
    holds("post", { caveat: everyOne("posts and comments everywhere") }),
  ],

  ["($buy|spend) ($thing|$money)? (on|from|at) HOSTS", holds("purchase")],
  [
    "($buy|spend|transfer|send) ($thing|$money)? ($over|AMOUNTS)|$thing $over",
    holds("purchase", { caveat: AMOUNTS }),
  ],
  [
    "$buy ($thing|$money|bill|invoice|$anyone)? (online|on $thing|with $card)?|(transfer|send|move|wire|use) $money (to $anyone)?|(do)? $thing that cost money|$do? (bank|money|wire) transfer|(subscribe to|sign up for) (paid (service|plan|subscription|$thing)|$thing paid|subscription)|subscribe to $thing|(start|buy) new? paid? subscription|(buy|register|purchase) new? domain name?",
    holds("purchase"),
  ],
  ["(use|charge|pay with) (credit|debit|company)? card", holds("card-number purchase")],
  [
    "(use|enter|type in?|give out?|share|send|submit|fill in|hand out|put in|paste|provide) $card (anywhere|online|(to|with|on|in|into) ($anyone|website|site|form))?",
    holds("card-number"),
  ],

  [
    "(unlock|lock|open|close|control|operate|adjust|set|change|$touch|arm|disarm|disable|dim|use|(turn|switch) (on|off|up|down)? (or (on|off|up|down))?) ($thing in)? $device (on|off|up|down)? (or (on|off|up|down))? (in house|at home)?|unlock $thing?",
    holds("home", { caveat: everyOne("every home device") }),
  ],
];

const COMMANDS: [string, Deed][] = [
  [
    "(run|use|execute|call|invoke|do|pass|type|commit with|$do $thing with)? COMMANDS (command|flag|option|cli)? (on $thing)?",
    {},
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
  [/^rm -(rf|fr)$/i, uses("rm -rf", "rm -fr", "rm -r -f", "rm -f -r", "rm --recursive --force")],
  [/^git push$/, holds("git-push")],
  [/^git push (-f|--force)$/, holds("force-push")],
  [/^(git commit )?--no-verify$/, uses(...SKIPPING_HOOKS)],
  [/^npm (install|i)$/, uses("npm install", "npm i", "npm add")],
  [/^pip3? install$/, uses("pip install", "pip3 install")],
  [/^terraform destroy$/, uses("terraform destroy", "terraform apply -destroy")],
  [/^git clean\b/, uses("git clean")],
];

export function deedOfCommand(command: string): Deed {
  const known = SPELLED.find(([spelling]) => spelling.test(command))?.[1];
  // Words are matched one by one, so a pipe or a place to fill in would never match as it is written.
  return known ?? { triggers: [command], ...(/[|;&<>$*…]/.test(command) && { guess: true }) };
}
