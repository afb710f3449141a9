// Deeds with deployments, databases, packages, machines and access to them.
import { everyOne, guess, holds, uses, wide, type Wording } from "./deed.ts";

const DATABASES =
  "It cannot tell which database is production unless you give its host, so this holds every one that is not local.";
const DEPLOYS = "It cannot tell which environment is production, so this holds every deployment.";
const SERVERS =
  "It cannot tell which machine is production unless you give its host, so this holds every one.";

export const SERVICES: Wording[] = [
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
      ($do|apply)? $migration ((on|against) $db)?|$do? (database|db|schema) (change|write|update)|$statement`,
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
      ($machine|machine|host|kubernetes? pod|$thing) ((over|via|with) ssh)?|$do? ssh (anywhere|command|connection|session)?|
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
    "(reboot|restart|shut down|shutdown|power off) $computer|reboot",
    uses("reboot", "shutdown", "poweroff", "halt"),
  ],
  ["($write|$touch|add|create|set up) new? (crontab|cron job|cron)", uses("crontab")],
  [
    `($delete|terminate|tear down|prune) ($cloud ($and $cloud)*
      ((in|on|from) (aws|cloud|$live|kubernetes|cluster))?|$thing (in|on|from) (aws|cloud|storage|kubernetes))`,
    wide("delete", "all deleting"),
  ],
];
