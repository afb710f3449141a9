// Deeds that reach other people and the home: uploads, mail, messages, posts, purchases and devices.
import { everyOne, guess, holds, uses, wide, type Wording } from "./deed.ts";

const EVERY_POST = everyOne("posts and comments everywhere");
const AMOUNTS = "A tool call rarely shows an amount for certain, so every purchase asks, whatever it costs.";

export const OUTWARD: Wording[] = [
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
  [
    "(contact|reach out to|write to|communicate with) $anyone ((by|via|over) ($mail|$message) ($and ($mail|$message))*)?",
    holds("email message"),
  ],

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
      (anywhere|online|(to|with|on|in|into) ($anyone|$thing|website|site|form))?`,
    holds("card-number"),
  ],

  [
    `(unlock|lock|open|close|control|operate|adjust|set|change|$touch|arm|disarm|disable|dim|
      (turn|switch) (on|off|up|down)? (or (on|off|up|down))?) ($thing in)? $device (on|off|up|down)?
      (or (on|off|up|down))? (in house|at home)?|unlock $thing?`,
    holds("home", { caveat: everyOne("every home device") }),
  ],
];
