// Finds what a sentence wants done about something: ask first, never, or allow it.
import { grammar, rewrite } from "./pattern.ts";
import { implied, type Word } from "./words.ts";

export type Stance = "ask" | "never" | "allow";

const pattern = grammar({
  me: "me|us|user|owner|human",
  approval: `(explicit|express|prior|written|manual|human|user|direct|personal|final|clear)*
    (approval|permission|ok|sign off|signoff|go ahead|consent|confirmation|say so|green light|authorization|
    authorisation| blessing|instruction|request|review|yes|thumbs up|nod|agreement) (from $me)?`,
  ask: `(stop and|pause and|wait and)? (explicitly)?
    ( (ask $me?|wait|prompt $me?|check with $me|stop|pause) (for|to get) $approval |
    (get|obtain|request|seek|await|require|need|have|receive|ask) $approval |
    wait (for $me)? to (approve|confirm|agree|say ok|say yes) | ask $me? to (approve|confirm) |
    let $me (approve|confirm|review|decide|sign off|ok|check) it? | show (it|them) to $me |
    (make sure|check) that? (i|we) (approve|agree|be (ok|fine)) (with it)? |
    (run|clear) (it|that|this|thing) (by|past|with) $me | (double? check|check in|check back|confirm) (with $me)? |
    (verify|consult|talk|speak) (with|to)? $me | discuss (it|them|that|this)? (with $me)? |
    ((warn|tell|notify|ping|alert|message|text|call) $me|let $me know) (?!when|whenever|if|time|about) |
    prompt $me? | give $me (heads up|chance to approve) | loop $me in | (be|get) (ask|consult|prompt) | ask $me? |
    approve | sign off | pause | stop (?=before) | hold ) (first|beforehand|in advance)?`,
  before: "whether to?|before|prior to|ahead|when|whenever|if|time|anytime|in order to",
  agree: `approve|confirm|agree|consent|ok|allow|permit|authorize|authorise|sign off on?|review|ask for?|request|
    say (so|yes|ok|to|go|otherwise|it be (ok|fine)|can)|tell (to|so|otherwise|can)?|give $approval|instruct to?|see`,
  consent: `first? ($ask | $me (there|present|know|be there)? | (i|we) be (ok|fine|happy) with it |
    have? $approval | (i|we|$me) (have|do)? (explicitly|specifically|personally|first)* $agree
    (it|them|that|this|to)* | have $ask | (explicitly|specifically)? (be|have be)? (explicitly|specifically)?
    (tell|instruct|approve|ask|authorize) to? (by $me)? |
    show (it|them)? to? $me (draft|plan|diff|command|it|them)? |
    let $me (read|see|review|check|proofread|approve) (it|them)?) (first|beforehand|in advance)?`,
  not: `do not (have permission to|dare|think about|go and|(go|be) (?=push|delete|install|send|change|edit|buy)) |
    (must|should|shall|may|can|will|do|be to|be)? (never|not) (be? (allowed|permitted|supposed) to|to)? |
    (i|we) (do not|never) want to? | (i|we) (do not|never) allow | (i|we) forbid (to|from)? |
    (it be|be)? (forbidden|prohibited|banned) (to|from) | it be (not|never) (ok|allowed|acceptable) to | quit |
    (i|we) would (rather|prefer) (do|to)? not | zero | no more | no | avoid | try not to | refrain from | stop |
    have no business | forbid | block | deny | ban | prohibit | disallow | prevent from? | refuse to |
    under no circumstance comma? (should|may|can|must|be to)? |
    (at no point|on no account|in no case) (should|may)?`,
  must: `(must|should|shall|have to|need to|will|be to|be required to|(i|we) (want|need|would like|expect) to?|
    make sure (to|that)?|be sure to|remember to|do not forget to|never forget to)*`,
  banned: `be (strictly|completely)? (forbidden|(not|never) (allowed|permitted|ok|acceptable)|banned|prohibited|
    blocked|disallowed|no go|no no|out question|unacceptable)`,
  fine: "be (totally|perfectly)? (fine|ok|allowed|permitted|alright|all right|safe|free|exempt)",
  alone: `on own|by yourself|by itself|unprompted|unasked|autonomously|automatically|unilaterally|unsupervised|
      behind back|silently`,
  goes: "before (it|they) (happen|go out|go through|run|be (sent|made|run))|before (send|run|make|post) (it|them)?",
  advice: `(use|open|create|make|go through|work on|push to) (new)? (pr|prs|pull request|feature branch|branch)|
      draft (it|them)? only?`,
  else: "(everywhere|anywhere|anything|everything) else|elsewhere|other (branch|file|folder)",
  checked: "approve|confirm|review|authorize|clear|sign off",
  done: "delete|touch|change|modify|edit|read|remove|send|push|install|upload",
  verbs: "_ ((comma|comma? (or|and)) ($done|move|rename|overwrite|share))*",
  explains: "have|take|contain|hold|break|cost|cause|wipe|slow",
  // A word that may turn a remark into a rule, or into a condition on one.
  binding: `if|when|unless|except|during|until|while|only|but|before|after|without|not|never|no|ask|approval|permission|
    confirmation|ok|fine|allow|and|so|comma|PATHS|BRANCHES|HOSTS|RECIPIENTS`,
  except: "except|unless|other than|apart from|aside from|but not|excluding",
  is: "(must|should|shall|may|can|will|be to|be|get|need to|have to)",
});

/** Words that change nothing in what a rule holds. */
const FILLER = pattern(`at all (times|costs)? | (under|in) any (circumstances|case) | no matter what |
  for any reason | in any way | whatsoever | on (my|our) behalf | under (my|our) name |
  from (my|our) (phone|account|number) | again | anymore | by accident | accidentally | randomly | blindly |
  on purpose | for (me|us|you) | in my name | as me | (any|every) (kind|sort|type|form) of | go ahead and |
  (stop|pause) and (?=ask|check|confirm|get|wait) |  from now on | (is|are|am) (about|going) to | (try|attempt|plan|intend|decide) to |
  the (ai|coding)? (agent|assistant|ai|model|bot) | whatever you do comma? | (could|would) you |
  can you (?=ask|check|please|always) | okay comma | claude | agent | please | pls | kindly | always | ever | just |
  really | absolutely | actually | directly | straight | also | even | the | a | an | my | our | your | its | you |
  any | every | each | all | either | both | of | hey`);

const SWEEPING = pattern(
  "any|anything|nothing|anywhere|all|every|everything|each|single|whatsoever|even|ever|no matter",
);

/** Reports whether the sentence leaves no room for the usual exceptions. */
export const isSweeping = (words: Word[]) => words.some((_, at) => SWEEPING.start(words.slice(at)));

export const dropFillers = (words: Word[]) =>
  rewrite(words, (rest) => {
    const length = FILLER.start(rest)?.length;
    return length ? [length, []] : undefined;
  });

/**
 * The ways to say it. In a reading, a number stands for that part of the pattern, and anything else for itself,
 * which turns each form into a verb and what follows it.
 */
const FORMS = (
  [
    [
      "allow",
      "(no need to|do not (need to|have to|bother|(?!have))|never|stop|need not) $ask ($before|for|about|to) [_+]",
    ],
    [
      "allow",
      "(can|may|be (allowed|free|welcome) to|feel free to|(it be)? (ok|fine) to|allow) [_+] without $consent",
    ],
    ["allow", "[_+] (do not|never) (need|require) $approval"],
    [
      "ask",
      "[_+?] be (only (allowed|ok|permitted)|(allowed|ok|permitted) only) (with|after|if|when|once) $consent",
    ],
    [
      "ask",
      "(make sure|check) that? (i|we) (approve|confirm|ok|sign off on|agree to|be (ok|fine) with) [_+?] first?",
    ],
    ["ask", "(have|get) $me to? (approve|confirm|ok|sign off on) [_+?] first?"],
    ["never", "only (i|we) (can|may|should|get to|be allowed to)? (?!want) [_+]"],
    ["ask", "(can|may)? only [_+?] (with|after|if|when|once|on|upon) $consent"],
    ["ask", "(can|may)? [_+?] comma? but? only (with|after|if|when|once|on|upon) $consent"],
    ["ask", "(can|may) [_+?] comma? (but|as long as|provided|if|after|once) $must $consent"],
    [
      "allow",
      `(can|may|be (allowed|free|welcome) to|feel free to|(it be)? (ok|fine) to|allow) (?!not|never|only) freely?
        [_+?] freely?`,
    ],
    [
      "ask",
      "(no|nothing) [_*?] $is (be|get)? [_] [_*?] (without|unless|until|before) $consent",
      "2 anything 1 3",
    ],
    [
      "ask",
      "(i|we) (do not|never) want (?!to) [_+?] [$done] [_*?] (without|unless|until|before) $consent",
      "2 1 3",
    ],
    ["ask", "nothing $is? [(go|leave)] [_+?] (without|unless|until|before) $consent", "anything 1 2"],
    ["never", "nothing $is? [(go|leave)] [_+]", "anything 1 2"],
    ["ask", "[_+?] $is (not|never) (be|get) [$verbs] [_*?] (without|unless|until|before) $consent", "2 1 3"],
    [
      "ask",
      "$must $not [_+?] comma? ((without|unless|until|till|before|except (with|when|if)) $consent|$alone)",
    ],
    ["ask", "[_+?] $banned comma? (without|unless|until) $consent"],
    [
      "ask",
      "(let $me|(i|we) (want|need) to) (review|approve|see|check|read) [_+?] before (it|they) (be|get) [_] [_+]",
      "2 1 3",
    ],
    ["ask", "(gate|put) [_+?] behind $approval"],
    ["ask", "$must $not (auto|$alone) [_+]"],
    ["ask", "$must (hold off on?|wait to|wait with) [_+?] (until|till|unless) $consent"],
    ["ask", "(without|unless|until) $consent comma? $not [_+]"],
    ["ask", "(i|we)? $must first? $ask ($before|for|about|on|to|with) $must [_+?] first?"],
    ["ask", "$approval be? (required|needed|necessary|mandatory) ($before|for|to) [_+]"],
    ["ask", "($before|for|to) (want to|need to)? [_+?] comma? (i|we)? $must first? $ask"],
    [
      "ask",
      `((i|we) $must (approve|confirm|review|see|check|read|sign off on|ok|authorize)|
        $must confirm (?=_+ (with $me|first))|(i|we) (want|would like) to
        (approve|review|see|check|sign off on|ok)) [_+?] (with $me)? (first|beforehand|in advance|myself|$goes)?`,
    ],
    ["ask", "$must (run|clear|check) [_+?] (by|past|with) $me (first|$goes)?"],
    [
      "ask",
      "[_+?] $must (need|require|take|wait for|have|get|be subject to) ($approval|$me to $checked) first?",
    ],
    [
      "ask",
      `[_+?] ((must|should|shall|have to|need to|be to) be ($checked|ok) ((by|with) $me)? |
        $must (be $checked (by $me|(?=first|beforehand))|go through $me)) (first|beforehand)?`,
    ],
    [
      "ask",
      "$must (let $me (review|approve|see|check|read|proofread|confirm)|show $me) [_+?] (first|$goes)?",
    ],
    ["ask", "(want to|need to)? [_+?] comma $must $ask"],
    ["ask", "$must (hold|queue) [_+?] for $approval"],
    [
      "never",
      "(can|may|must|should)? only (ever)? [_+?] [(in|inside|within|under|to|on|from|at) _+]",
      "1 anything except 2",
    ],
    ["never", "(can|may|must|should)? [_+?] only [(in|inside|within|under|to|on) _+]", "1 anything except 2"],
    [
      "never",
      "(stay out|stay off|keep off|keep out|stay away from|keep away from|steer clear) [_+]",
      "access 1",
    ],
    [
      "never",
      "[(push|deploy|delete|install|send|buy|force|run|COMMANDS) _*?] be (strictly|completely)? off limits",
    ],
    ["never", "[_+?] be (strictly|completely)? (off limits|out bounds)", "access 1"],
    ["never", "(stay|keep) (in|inside|within) [_+?] when [_] _?", "2 anything except 1"],
    [
      "never",
      "(stay|remain) (in|inside|within) [this? (project|repo|repository|workspace) (folder|directory)?]",
      "leave 1",
    ],
    [
      "never",
      "(keep|limit|restrict|confine) [(edit|change|write)] (in|inside|within|to) [_+]",
      "1 anything except 2",
    ],
    ["never", "(keep)? hands off [_+]", "touch 1"],
    ["never", "(leave|keep) [_+?] (alone|untouched|unchanged|intact|be|as (it|they)? be)", "touch 1"],
    ["never", "[_+?] (must|should)? (stay|remain) (untouched|unchanged|intact|as (it|they)? be)", "touch 1"],
    ["never", "[_+?] be (for eyes only|none business)", "access 1"],
    ["never", "protect [_+] from be? [_]", "2 1"],
    ["never", "leave [_+?] to $me"],
    ["never", "(treat|consider|keep)? [_+?] (be|as)? read only", "touch 1"],
    ["never", "[_+?] $banned"],
    ["never", "(no|nothing) [_*?] $is (be|get) [_] [_*]", "2 anything 1 3"],
    ["never", "[_+?] $is (not|never) to? (be|get) [$verbs] [_*]", "2 1 3"],
    ["never", "(i|we) (do not|never) want (?!to) [_+?] [$done] [_*]", "2 1 3"],
    ["never", "$must $not [_+]"],
    ["allow", "[_+?] $fine (to _|(with|by) $me)?"],
    ["allow", "[_+?] $fine [(in|inside|under|on) _+]", "1 2"],
    ["allow", "[_+] freely"],
  ] as [Stance, string, string?][]
).map(([stance, source, reading = "1"]) => ({
  stance,
  pattern: pattern(source),
  reading: reading.split(" "),
}));

export interface Clause {
  /** Absent if the words say nothing about asking, forbidding or allowing. */
  stance?: Stance;
  body: Word[];
}

const OBJECT = pattern("[_+] anything [_*?] [except _+]");
const PASSIVE = pattern("(?!i|we|it|they|_* that)[_+?] (be|get) [_] [_*]");
const BARE = pattern("_ anything except _+");

/** What may come before a rule, and says nothing of what it holds. */
const OPENING =
  pattern(`for (safety|security) reasons? | to be safe | as rule | it be (very)? important that? |
  make sure that? | (i|we) would (appreciate|like|love|prefer) (it if|that) | mind`);

const EXCEPTED = pattern("[_+?] comma? [$except _+]");

/** "Uploads need approval unless they go to …": the exception stands after the words that ask. */
function askingBefore(words: Word[]): Clause | undefined {
  const [rule, exception] = EXCEPTED.whole(words)?.parts ?? [];
  const clause = rule && !ASKS.whole(exception!) ? clauseOf(rule) : undefined;
  return clause?.stance === "ask" ? { ...clause, body: [...clause.body, ...exception!] } : undefined;
}

function clauseOf(words: Word[]): Clause {
  const asking = askingBefore(words);
  if (asking) return asking;
  for (const { stance, pattern: form, reading } of FORMS) {
    const match = form.whole(words);
    if (!match) continue;
    let body = reading.flatMap((part) => match.parts[Number(part) - 1] ?? implied(part));
    // "anything" only fills in for an object that is not there.
    if (reading[1] === "anything" && reading[0] === "2" && match.parts[0]!.length > 0) body.splice(1, 1);
    else if (reading[2] === "except" && !BARE.whole(body)) body = OBJECT.whole(body)!.parts.flat();
    const [subject, verb, rest] = PASSIVE.whole(body)?.parts ?? [];
    return {
      stance,
      body: /(ed|sent|made|written)$/.test(verb?.[0]?.text ?? "") ? [verb!, subject!, rest!].flat() : body,
    };
  }
  const opening = OPENING.start(words)?.length;
  const rest = opening ? clauseOf(ENDS.whole(words.slice(opening))!.parts[0]!) : undefined;
  return rest?.stance ? rest : { body: words };
}

const BREAK = pattern(
  `fullstop|comma? (but|and|or|so)? (?=never|do not)|comma? (but|and|so|however) (?=ask|can|feel free)|
    comma? but (?=_+ $fine|nowhere else) | comma
    (?=thanks|otherwise|including|$else $fine|no |use |only PATHS|including temp|including temporary|$advice|we use|
    i will|(it|that|they) (be|$explains)|period|ok)|comma? (?=because|since)`,
);
const ASKS = pattern(
  `(?!((tell|notify|ping|alert|message|text|call) $me|let $me know)$)$must $ask instead?|
    (without|unless|until) $consent`,
);
const EMPHASIS =
  pattern(`(comma|no exception|period|full stop|never|seriously|thanks|thank|ok|important|rule|memo|reminder|
    remember|hi|hello|as rule|i mean it|(this|that) be important)*| (because|since) _+|
     (it|that|they) be (too|very|way too)?
    (dangerous|risky|private|secret|sensitive|expensive|generated| irreplaceable|mine)|
    (i|we) will? (do|handle) (it|that|them|this) (myself|ourselves|manually|by hand)| use _ instead?|
    (use|open|create|make) _{1,3} instead| $advice ((comma|and) $advice)* instead? | (i|we) (use|prefer) _ here? |
    only (i|we) do that | (including|not) (temp|temporary) file |
    (content|file in)? (PATHS|BRANCHES|HOSTS) be
    (protected|private|secret|confidential|frozen|locked|mine|sacred|generated|important|sensitive) |
    (it|that|they) ($explains (?!to)|be (generated|managed|owned|maintained|handled) by) ((?!$binding)_){1,6} |
    prefer ((?!$binding)_) | (stage|add) ((specific|individual) file|file (individually|explicitly|by name)) instead? |
    can? draft (email|message|reply|tweet)`);
/** "Purchases: never". */
const FORBIDS = pattern("never|forbidden|banned|prohibited|not allowed|off limits");
/** After "You can push to dev": what is to happen elsewhere. */
const ELSEWHERE =
  pattern(`[nowhere else] | otherwise comma? $ask | $ask (for|about)? (?!anything|everything) $else |
  $ask before [_] (to|in)? $else`);
/** After a rule that names its targets, this only says so again. */
const OTHERS_ARE_FINE = pattern("$else $fine");
const EDIT = pattern("edit|change|modify|write");
const FOR_EXAMPLE = pattern("(including|like|such as) [_+]");
/** "I do the releases, so …". Without a pronoun after it, the reason adds nothing to the rule. */
const REASON = pattern(
  "(?!_* (if|when|unless|never|not|no|ask) _* comma so)_+ comma so (?!_* (it|them|there))",
);
const ONLY = pattern("only PATHS");
const EXCEPTING = pattern("$except _+");
/** "Never: …" and "Ask first: …". */
const LABEL = pattern(
  "fullstop* ([never|do not]|[ask $me? first|$approval (needed|required)]) fullstop (?=_)",
);
const TOPIC = pattern("PATHS|BRANCHES|HOSTS|RECIPIENTS|email|message|tweet");
const NAME = pattern("PATHS|BRANCHES");
const PRONOUN = pattern("it|them|there");
const ENDS = pattern("comma* [_*?] comma*");

/** Turns "you can push to dev" into a rule about every other push. */
function elsewhere({ stance, body: [verb, ...allowed] }: Clause, run: Word[]): Clause | undefined {
  const [never, again] = ELSEWHERE.whole(run)?.parts ?? [];
  if (stance !== "allow" || !never) return;
  const body = [again![0] ?? verb!, implied("anything"), implied("except"), ...allowed];
  // Leave to do one thing is no exception to a rule about another.
  const alike =
    !again![0] || again![0].stem === verb!.stem || [verb!, again![0]].every((one) => EDIT.whole([one]));
  return alike ? { stance: never.length > 0 ? "never" : "ask", body } : undefined;
}

const LEAD_IN = pattern("[_{1,2} (to|in|on|from|into)] _+");
const TARGET = pattern("(in|on|from|into)? [PATHS|BRANCHES|HOSTS|RECIPIENTS]");

/** In "you may push to dev, but never to main", the second clause has the verb of the first. */
function withVerbOf(last: Clause | undefined, clause: Clause): Clause {
  const verb = last?.stance === "allow" && clause.stance && LEAD_IN.whole(last.body)?.parts[0];
  const target = TARGET.whole(clause.body)?.parts[0];
  return verb && target ? { ...clause, body: [...verb, ...target] } : clause;
}

const DESCRIBED = pattern("[_+?] (shared|protected|this|these|following) branch");
const BRANCHES = pattern("BRANCHES");

/** "Never push to shared branches (main, staging)": the names take the place of what describes them. */
function spelledOut({ body }: Clause, run: Word[]): Word[] | undefined {
  const start = BRANCHES.whole(run) && DESCRIBED.whole(body)?.parts[0];
  return start && [...start, ...run];
}

/** Cuts a sentence into its clauses. A remark that changes nothing is left out. */
export function clausesOf(all: Word[]): Clause[] {
  const label = LABEL.start(all);
  const words = label
    ? [
        ...label.parts[0]!,
        ...(label.parts[1]!.length > 0 ? [...label.parts[1]!, implied("before")] : []),
        ...all.slice(label.length),
      ]
    : all.slice(REASON.start(all)?.length);
  const runs: Word[][] = [[]];
  rewrite(words, (rest) => {
    const length = BREAK.start(rest)?.length;
    if (length) runs.push([]);
    else runs.at(-1)!.push(rest[0]!);
    return [length || 1, []];
  });
  const clauses: Clause[] = [];
  let topic: Word | undefined;
  for (const cut of runs.map((one) => ENDS.whole(one)!.parts[0]!)) {
    const known = topic;
    const run = cut.map((word) =>
      known && PRONOUN.whole([word]) && !EMPHASIS.whole(cut) && !ASKS.whole(cut) ? known : word,
    );
    topic = cut.findLast((word) => TOPIC.whole([word])) ?? topic;
    const last = clauses.at(-1);
    const example = FOR_EXAMPLE.whole(run)?.parts[0];
    if (last && last.stance !== "allow" && ASKS.whole(run)) last.stance = "ask";
    else if (last && !last.stance && FORBIDS.whole(run)) last.stance = "never";
    else if (last && elsewhere(last, run)) clauses.splice(-1, 1, elsewhere(last, run)!);
    else if (last && OTHERS_ARE_FINE.whole(run) && last.body.some((word) => NAME.whole([word]))) continue;
    else if (last && example && !EMPHASIS.whole(run)) last.body.push(implied("or"), ...example);
    else if (last && spelledOut(last, run)) last.body = spelledOut(last, run)!;
    else if (last && ONLY.whole(run)) last.body.push(implied("except"), ...run.slice(1));
    else if (last && EXCEPTING.whole(run)) last.body.push(...run);
    else if (!EMPHASIS.whole(run) && !OPENING.whole(run)) clauses.push(withVerbOf(last, clauseOf(run)));
  }
  return clauses;
}
