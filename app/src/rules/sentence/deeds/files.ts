// Deeds with files: reading, changing and deleting them.
import type { Conditions } from "../../conditions.ts";
import { SECRETS } from "../names.ts";
import { guess, holds, type Wording } from "./deed.ts";

const outside: Conditions = { outsideProject: true };
const everywhere: Conditions = { paths: ["/"] };
const secrets = { only: { paths: SECRETS.paths }, except: { paths: SECRETS.except } };

export const FILES: Wording[] = [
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
