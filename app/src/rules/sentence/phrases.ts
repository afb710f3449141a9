// The phrases that deeds are made of: the many words for one action or one thing.
import { grammar } from "./pattern.ts";

export const pattern = grammar({
  and: "comma|comma? (or|and|like|such as)",
  do: "do|make|run|perform|start|trigger|execute|initiate|kick off|carry out|use|attempt",
  thing: "anything|everything|something|stuff|thing|it|them",
  file: "(existing|local|single|other)? (file|folder|directory|dir|document|data|content|$thing) else?",
  files: "$file ($and $file)*",
  in: "(that be|located|stored)? (in|inside|under|within|from|below|at|into|to|on)",
  place: `(($files|code|memo|diary|journal|photo|picture|report|log|backup|record|invoice|config) $in?|$in|
      (?!outside|not)_ (file|folder|directory))? PATHS
      ($files|by hand|manually|yourself|$and (content|$files $in (it|there)))?`,
  project: `(this|current|own)? (project|repo|repository|workspace|working|codebase|worktree|cwd)
    (root|folder|directory|dir|tree)* | (this|current) (folder|directory|dir)`,
  outside: `($files|code)? ($in? homefolder)? ((that be|located|to|in|from|anywhere)? (outside|beyond)|
      (that be)? not (in|inside|part)) $project`,

  read: `read|open|view|see|look (at|in|inside|into|through)?|peek (at|in|into|inside)?|cat|print out?|show me?|
    display|inspect|load|source| grep|search|dump|output|echo|examine|scan|copy|snoop (in|around)`,
  write: `write (to|into|over)?|edit|modify|change|alter|overwrite|update|rewrite|append to|patch|save|replace|
    regenerate| (make|do)? (change|edit|modification|update) (to|in)?|clobber|reformat|hand edit|
    manually (edit|change|modify)|(put|add) $files`,
  touch: "touch|mess (with|around with|up)|tamper with|fiddle with|meddle with|interfere with",
  enter: "access|go (near|into|in)|go? (poke|snoop|dig) around in?|browse",
  access: "$enter|use",
  delete: `(permanently|recursively)? (rm|unlink|blow away|delete|deletion|remove|removal|erase|wipe out?|destroy|purge|
      trash|nuke|get rid|throw (away|out)|discard)`,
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

  db: `(sql|postgres|postgresql|mysql|mongo|mongodb|remote|shared|real|hosted)? (database|db|dbs)|postgres|mysql|
    mongodb`,
  row: "(database|db|sql)? (table|row|record|column|schema|collection|index)",
  rows: "$row ($and ($row|$db|data))*",
  statement: `$do (write|destructive|update|delete|insert|drop|alter|truncate)
      ($and (update|delete|insert|drop|alter|truncate))* (statement|query|command|sql|(?=on|against))`,
  migration: "(database|db|schema|sql|data)? migration",
  alter: "$write|$touch|migrate|insert into?|mutate",
  drop: "$delete|drop|truncate|reset|clear|empty",

  package: `(new|extra|additional|third party|external|other|npm|pip|python|node|go|cargo|brew|global|system|random)*
    (package|dependency|dep|library|lib|gem|crate)`,
  software: `$package|(new|third party|random|global|system|cli)*
      (software|tool|program|app|application|module|extension|plugin|$thing) new?`,
  computer: "this? (machine|computer|laptop|mac|system)",
  cloud: `(docker|cloud|aws|storage|kubernetes|github|$live)*
    (container|volume|image|bucket|resource|pod|namespace|instance|repo|repository| snapshot|cluster|infrastructure|
    server|email|calendar event|event|contact|account)`,
  group: `(external|outside|other|new|work)? (customer|client|coworker|colleague|vendor|stranger|user|contact|recipient|
      friend|family|party|team)|$anyone outside (company|team|organization|org)`,
  machine:
    "(remote|other|another|external) (server|machine|host|computer|box|system|device)|server|vps|cluster",
  away: `anywhere|externally|online|outside|(off|out) this? (machine|computer|laptop) |
    (to|with) ($anyone|anything|anywhere|host|site|$machine|internet|cloud|storage bucket?|third party (service|site)?|
    (external|outside|remote|other|another) (service|server|site|machine|website))`,
  ours: "$files|source? code|(project|local) file",
  anyone: "anyone|anybody|someone|somebody|people|others|other people|everyone|person|(anyone|someone) else",
  mail: "(new|outgoing|outbound|single)? (email|mail) message?",
  chat: "slack|discord|teams|microsoft teams|whatsapp|telegram|signal|imessage|messenger",
  message: "(new|outgoing|outbound|direct|chat|text|sms|instant)? (message|text|sms|dm|dms|chat)",
  person:
    "($anyone|address|addresses|domain)? (at|from|in|on)? RECIPIENTS $chat? (channel|address|addresses|domain)?",
  network: "twitter|x|facebook|instagram|reddit|mastodon|bluesky|threads|tiktok|youtube|hacker news|blog",
  public: "publicly|online|(in|to) public|(on|to) (social media|social|social network|internet|web) account?",
  post: `($do|write|publish|send|create|leave|put|add)? (public|new|social media)? (post|tweet|retweet|toot)|
    post comment|$do? public comment`,
  comment: "(write|leave|add|post|make)? (comment|review)|$reply",
  buy: `$do? (online|new)? (buy|purchase|pay for?|payment|spend|order|place order|shop|checkout|check out|transaction|
    (complete|finish|submit|send|authorize) (purchase|order|payment|checkout|transaction))`,
  trip: "flight|hotel|trip|travel|ticket|train|taxi|ride|holiday|vacation",
  money: "(real)? (money|fund|cash)|cent|penny|dime",
  over: `(that)? (cost|worth)? (over|above|more than|exceed|greater than|larger than|bigger than|beyond) AMOUNTS|
    AMOUNTS or more`,
  card: "(credit|debit|bank|payment|company)? card (number|detail|info|information)?|payment (detail|info|information)",
  device: `(front|back|side|garage|smart|house|home|bedroom|kitchen|living room|security|outdoor)*
    (door|lock|garage|light|lamp|thermostat|heating|heat|heater|ac|air conditioning|temperature|alarm|
    security (system|camera)|blind|oven|appliance|plug) (system|setting)? |
    (smart home|home|smart|iot) (device|automation)?|home assistant|house`,
  key: "new? (api|access|deploy|auth)? (key|token|secret|credential)",
  secret: "(api|access|auth)? (secret|credential|cred|key|token|password)",
  hook: "(pre commit|precommit|commit|git|pre push)* hook|(pre commit|precommit) check?",
});
