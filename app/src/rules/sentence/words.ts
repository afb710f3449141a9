// Cuts a sentence into words, and tells by its shape what each could name.
import { type Conditions, isPhoneNumber, type List, looksLikeHost } from "../conditions.ts";

/** What a word can name: a condition's entries, a command, or a sum of money. */
export type Kind = List | "commands" | "amounts";

export interface Word {
  /** As typed, without quotes. */
  text: string;
  /** What patterns match. It is empty for a word that is only a name. */
  stem: string;
  names: { [kind in Kind]?: string[] };
  /** The kinds among those that it only might name. */
  doubtful?: Kind[];
  /** The word that a mistyped one was taken for. */
  meant?: string;
  /** What a phrase such as "SSH keys" leaves out. */
  except?: Conditions;
  /** Its place in the sentence. */
  from: number;
  to: number;
}

const IRREGULAR = new Map(
  Object.entries({
    use: "using used uses",
    do: "doing does did done",
    go: "going goes gone",
    be: "being is are was were been am",
    have: "has had",
    send: "sent",
    buy: "bought",
    pay: "paid",
    spend: "spent",
    write: "written wrote",
    rewrite: "rewritten",
    overwrite: "overwritten",
    run: "ran",
    make: "made",
    give: "given gave",
    get: "got gotten",
    say: "said",
    tell: "told",
    see: "seen",
    show: "shown",
    leave: "left",
    keep: "kept",
    ok: "okay oked okayed",
    that: "which",
    setting: "settings",
    memo: "note notes",
    single: "one",
  }).flatMap(([word, forms]) => forms.split(" ").map((form) => [form, word] as const)),
);

/** Evens out the endings of English words, so that "deleting" and "deletes" both match "delete". */
export function stem(word: string): string {
  const base = (IRREGULAR.get(word) ?? word).replace(/(?<=...)(ing|ed|es|(?<!s)s)$/, "");
  return base.length > 3 ? base.replace(/(.)\1$|e$/, "$1").replace(/y$/, "i") : base;
}

const SPELLINGS: [RegExp, string][] = [
  [/^(don'?t|do'nt|doesn'?t)$/, "do not"],
  [/^(can'?t|cannot)$/, "can not"],
  [/^won'?t$/, "will not"],
  [/^(should|must|is|are|have|need|did)n'?t$/, "$1 not"],
  [/^(you|we|they)'re$/, "$1 are"],
  [/^(it|that|there|what)'s$/, "$1 is"],
  [/^(i|you|we)'ve$/, "$1 have"],
  [/^(i|you|we)'ll$/, "$1 will"],
  [/^i'd$/, "i would"],
  [/^i'm$/, "i am"],
  [/^(\p{L}+)'s$/u, "$1"],
  [/^e-mail/, "email"],
  [/^s3$/, "storage"],
  [/^ec2$/, "cloud"],
  [/^k8s$/, "kubernetes"],
  [/^(twitter\/x|x\/twitter)$/, "twitter"],
  [/^u$/, "you"],
  [/^ok'd$/, "approved"],
  [/^(plz|thx)$/, "please"],
  [/^(e\.g\.?|eg)$/, "like"],
  [/^w\/?$/, "with"],
  [/^b4$/, "before"],
  [/^w\/o$/, "without"],
  [/^(&|and\/or|nor|\/)$/, "or"],
  [/^ci\/cd$/, "ci"],
  [/^forcepush/, "force push"],
  [/^(force|sign|off|read|third|go|double|hard|say|auto|social|smart|credit|hands?)-(\p{L}+)$/u, "$1 $2"],
  [/^(no(?=-go)|pre(?=-commit))-(\p{L}+)$/u, "$1 $2"],
];

/** Words that people join with a slash, which then is no path. */
const SLASHABLE =
  `read writ edit delet modif creat chang remov push merg deploy releas publish install add updat
  upgrad send post comment buy pay email text messag file folder upload shar mov renam lock unlock`.split(
    /\s+/,
  );
const SLASHED = new RegExp(`^((${SLASHABLE.join("|")})(e|y|s|es|ing|ying)?(/|$)){2,}$`);

const PIECE = new RegExp(
  [
    "`[^`]+`",
    '"[^"]+"',
    "“[^”]+”",
    String.raw`(?<!\S)['‘][^'‘’]+['’](?![\p{L}\d])`,
    String.raw`\+?\(?\d(?:[ ().-]{0,2}\d){6,}(?![\p{L}\d.]\w)`,
    String.raw`[$€£]\d[\d,.]*\d`,
    String.raw`\be\.g\.`,
    String.raw`[^\s,;!?()—–]*[^\s,;:.!?()—–]`,
    "[,;:.!?()—–]",
  ].join("|"),
  "gu",
);

const FILE_NAME =
  /^[\w*.-]+\.[a-z*][a-z\d]{0,9}$|^(node_modules|__pycache__|(Docker|Make|Gem|Proc|Jenkins)file)$/i;
const CAPITAL_FILES = /^(LICENSE|CODEOWNERS|authorized_keys|known_hosts|id_(rsa|ed25519|ecdsa))$/;
const BRANCHES = /^(main|master|trunk|develop|development|dev|staging|production|prod|stable|gh-pages)$/;

/** What a piece of text names, going by its shape alone. */
function shapeOf(text: string): Word["names"] {
  const lower = text.toLowerCase();
  const host = /^https?:\/\/([^/:]+)\/?$/.exec(lower)?.[1] ?? lower;
  if (/^[$€£]\d|^\d[\d,.]*[$€£]$/.test(text)) return { amounts: [text] };
  if (isPhoneNumber(text) && !looksLikeHost(text)) return { recipients: [text] };
  if (/^[^/]*@[^/]+$|^#[^/]+$/.test(text)) return { recipients: [text] };
  if (looksLikeHost(host)) return { hosts: [host], recipients: [host.replace(/^\*\./, "")] };
  if (/^-|:/.test(text)) return {};
  if (/^([~/.]|\$HOME)|\/$/.test(text)) return { paths: [text] };
  if (FILE_NAME.test(text.replace(/^[\w*-]+\/(.*\/)?/, "")) || CAPITAL_FILES.test(text))
    return { paths: [text] };
  if (/[/*]/.test(text))
    return looksLikeHost(lower.split("/")[0]!) ? {} : { paths: [text], branches: [text] };
  if (BRANCHES.test(lower)) return { branches: [lower] };
  return /^(?=.*\d)(?!(s3|ec2|k8s)$)[a-z][\w-]*$/.test(lower) ? { hosts: [lower] } : {};
}

function wordsOf(piece: string, from: number): Word[] {
  const place = { from, to: from + piece.length };
  const quoted = /^[`"“'‘](.+)[`"”'’]$/.exec(piece)?.[1]?.trim();
  if (quoted && /^(origin|upstream)$/.test(quoted))
    return [{ text: quoted, stem: stem(quoted), names: {}, ...place }];
  if (quoted) {
    const shape = shapeOf(quoted);
    const anything = { paths: [quoted], branches: [quoted], hosts: [quoted], commands: [quoted] };
    const names = /\s|^-/.test(quoted) && !/^[~/+]/.test(quoted) ? { commands: [quoted] } : shape;
    return [{ text: quoted, stem: "", names: Object.keys(names).length > 0 ? names : anything, ...place }];
  }
  if (/^[,;:.!?()—–]$|^(--?|=)$/.test(piece))
    return [{ text: piece, stem: piece === "," ? "comma" : "fullstop", names: {}, ...place }];
  const lower = piece.toLowerCase().replaceAll("’", "'");
  const [spelling, plain] = SPELLINGS.find(([form]) => form.test(lower)) ?? [];
  const spelled = spelling
    ? lower.replace(spelling, plain!)
    : SLASHED.test(lower) && lower.replaceAll("/", " or ");
  if (spelled) return spelled.split(" ").map((text) => ({ text, stem: stem(text), names: {}, ...place }));
  return [{ text: piece, stem: /^[a-z]+$/.test(lower) ? stem(lower) : "", names: shapeOf(piece), ...place }];
}

/** Markdown's bold, as pasted from an instructions file. */
const EMPHASIS = /(?<!\S)\*\*([^*/][^*]*)\*\*/g;

/** The number, bullet or warning sign of a rule that was pasted from a list. */
const NUMBERING = /^\s*((rule\s*#?)?\d{1,3}[.):]\s|[*•>+]\s|(\p{Extended_Pictographic}\uFE0F?\s*)+)/iu;

const withoutMarkup = (sentence: string) =>
  sentence.replaceAll(EMPHASIS, "  $1  ").replace(NUMBERING, ({ length }) => " ".repeat(length));

/** Every other character but spaces ends up in a word, so that none can be passed over. */
export const split = (sentence: string): Word[] =>
  [...withoutMarkup(sentence).matchAll(PIECE)].flatMap((piece) => wordsOf(piece[0], piece.index));

/** Makes one word of several. */
export function fuse(words: Word[], meaning: Partial<Word>): Word {
  const text = words.map((word) => word.text).join(" ");
  return { text, stem: "", names: {}, from: words[0]!.from, to: words.at(-1)!.to, ...meaning };
}

/** A word that a sentence implies. It has no place in it. */
export const implied = (text: string): Word => ({ text, stem: stem(text), names: {}, from: 0, to: 0 });
