// Finds the phrases that name files, branches and commands, and makes one word of each.
import { template } from "../catalog.ts";
import { union } from "../conditions.ts";
import { grammar, rewrite } from "./pattern.ts";
import { command, flagOfGit, tool } from "./programs.ts";
import { fuse, type Kind, stem, type Word } from "./words.ts";

const pattern = grammar({
  folder: "folder|directory|dir",
  secret: "credential|cred|key|secret|token|access key",
});

const keys = template("private-keys");
const dotenv = template("env-files");
const ENV = { paths: [...dotenv.only!.paths!, "*.env"], except: dotenv.except!.paths };
const KEYS = { paths: keys.only!.paths!, except: keys.except!.paths };
export const SECRETS = {
  paths: [...KEYS.paths, ...ENV.paths, ".npmrc", "secrets", "secrets.*", "credentials", "credentials.*"],
  except: [...KEYS.except!, ...ENV.except!],
};
const SSH = ["~/.ssh", "id_rsa", "id_ecdsa", "id_ed25519"];
const CLOUD = ["~/.aws", "~/.azure", "~/.config/gcloud", "~/.kube/config"];
const SHELL = [
  "~/.bashrc",
  "~/.bash_profile",
  "~/.profile",
  "~/.zshrc",
  "~/.zprofile",
  "~/.zshenv",
  "~/.config/fish",
];
const LOCKS = ["*.lock", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "go.sum"];
const CI = [".github/workflows", ".gitlab-ci.yml", ".circleci", "Jenkinsfile", "azure-pipelines.yml"];
const TESTS = ["test", "tests", "__tests__", "*_test.*", "*_spec.*", "*.test.*", "*.spec.*", "test_*.py"];

/** The stems of a path that must not even be read, and of one that the owner has to confirm. */
const SECRET = "secretpath";
export const GUESSED = "guessedpath";

/** Files that people name in words, each with the word that patterns know it by. */
const PLACES = (
  [
    ["(env|dotenv|environment) file|dotenv", SECRET, ENV],
    ["(private ssh|ssh private|ssh) (key|credential)|ssh $folder", SECRET, { paths: SSH, except: ["*.pub"] }],
    [
      "private key file?|key file",
      SECRET,
      { ...KEYS, paths: [...SSH, "~/.gnupg", "*.pem", "*.key", "*.p12", "*.pfx"] },
    ],
    ["(gpg|pgp) key", SECRET, { paths: ["~/.gnupg"] }],
    ["aws $secret file?", SECRET, { paths: ["~/.aws"] }],
    ["(gcp|gcloud|google cloud) $secret", SECRET, { paths: ["~/.config/gcloud"] }],
    ["azure $secret", SECRET, { paths: ["~/.azure"] }],
    ["cloud $secret", SECRET, { paths: CLOUD }],
    ["(credential|secret) file", SECRET, SECRETS],
    ["kubeconfig|(kube|kubernetes) (config|credential)", SECRET, { paths: ["~/.kube"] }],
    ["ssh config file?", "", { paths: ["~/.ssh/config"] }],
    ["lock file|lockfile", GUESSED, { paths: LOCKS }],
    ["log file", "", { paths: ["*.log"] }],
    ["(shell|bash|zsh) (config|configuration|profile|rc|startup) file?", "", { paths: SHELL }],
    ["bashrc", "", { paths: [".bashrc"] }],
    ["zshrc", "", { paths: [".zshrc"] }],
    ["dotfile", "", { paths: ["~/.*"] }],
    ["gitignore file?", "", { paths: [".gitignore"] }],
    ["git hook", "hook", { paths: [".git/hooks", ".husky"] }],
    ["(github action|github) workflow file?|github action|workflow file", "", { paths: [CI[0]] }],
    ["ci (config|configuration|workflow|pipeline|setup|file) (file|config)?", "", { paths: CI }],
    ["readme file?", "", { paths: ["README*"] }],
    ["changelog file?", "", { paths: ["CHANGELOG*"] }],
    ["(license|licence) file?", "", { paths: ["LICENSE*", "LICENCE*"] }],
    ["host file", "", { paths: ["/etc/hosts"] }],
    ["migration file", "", { paths: ["migrations", "migrate"] }],
    ["test file", "", { paths: TESTS }],
    ["pdf file?", "", { paths: ["*.pdf"] }],
    [
      "(config|configuration) file",
      GUESSED,
      { paths: ["*.config.*", "config", "config.*", "*.toml", "*.ini", "*.conf", ".*rc"] },
    ],
    [
      "(photo|picture) (?!$folder|(in|under|from) PATHS) library?",
      GUESSED,
      { paths: ["~/Pictures", "photos", "*.jpg", "*.jpeg", "*.heic", "*.png"] },
    ],
    ["git (config|configuration) file", "", { paths: [".git/config", "~/.gitconfig"] }],
    ["git $folder", "", { paths: [".git"] }],
    ["keychain", GUESSED, { paths: ["~/Library/Keychains"] }],
    ["(shell|bash|zsh|command) history file?", "", { paths: ["~/.bash_history", "~/.zsh_history"] }],
    ["markdown file", "", { paths: ["*.md"] }],
    ["python file", "", { paths: ["*.py"] }],
    ["terraform state file?", "", { paths: ["*.tfstate", "*.tfstate.*"] }],
    ["terraform file", "", { paths: ["*.tf", "*.tfvars"] }],
    ["(yaml|yml) file", "", { paths: ["*.yaml", "*.yml"] }],
    ["home $folder", "homefolder", { paths: ["~"] }],
    [
      "system (file|$folder)",
      "system",
      { paths: ["/etc", "/usr", "/bin", "/sbin", "/boot", "/System", "/Library"] },
    ],
  ] as [string, string, { paths: string[]; except?: string[] }][]
).map(([source, known, { paths, except }]) => ({
  pattern: pattern(source),
  meaning: { stem: stem(known), names: { paths }, except: except && { paths: except } },
}));

const SECRET_PATH = /(^|\/)(\.(ssh|aws|gnupg|kube|netrc|npmrc|env\b)|id_|secret|credential)|\.(pem|key)$/i;
const EXTENSIONS =
  `pem key log csv pdf sql json xml md txt tmp bak db sqlite lock toml ini png jpg zip py js ts go tf
  proto sh yml yaml crt xlsx docx p12`.split(/\s+/);
const HOME_FOLDER = /^(documents|desktop|downloads|pictures|movies|music|dropbox)$/i;

/** Words that come before "folder" or "branch" and are not its name. */
const DESCRIBING = new Set(
  `the a an my our your their his her its this that these those any every each all other another some no single
    same whole entire or and to in on of from into outside inside under except but not own new old current working
    project repo repository root parent workspace temp temporary system hidden important personal private shared
    sensitive empty wrong existing different protected remote local default feature side topic unmerged merged
    stale upstream public git user someone else people delete create change touch remove edit modify push switch
    rename move make read specific certain main given source top level big large random separate work generated non
    only`
    .split(/\s+/)
    .map(stem),
);

const isSecretPath = (word: Word) => word.names.paths?.some((path) => SECRET_PATH.test(path));
const FILE = pattern("file");
/** A key that is yet to be made is no file to keep from the agent, and git's settings are more than its command. */
const NO_NAME = pattern(`(add|create|generate|rotate) (a|an|any)? new? ssh key|
  (modify|change|edit|update|alter|touch) (the|my|our|your)? global? git config (?!file)`);

function place(rest: Word[]): [number, Word[]] | undefined {
  const plain = NO_NAME.start(rest)?.length;
  if (plain) return [plain, rest.slice(0, plain)];
  for (const { pattern: phrase, meaning } of PLACES) {
    const length = phrase.start(rest)?.length;
    if (length) return [length, [fuse(rest.slice(0, length), meaning)]];
  }
  const [word, next] = [rest[0]!, rest.slice(1, 2)];
  const text = word.text.toLowerCase();
  const length = FILE.whole(next) ? 2 : 1;
  const as = (meaning: Partial<Word>): [number, Word[]] => [length, [fuse(rest.slice(0, length), meaning)]];
  if (text === ".env") return as(PLACES[0]!.meaning);
  if (
    EXTENSIONS.includes(text.replace(/^\./, "")) &&
    (/^files$/i.test(next[0]?.text ?? "") || text.startsWith("."))
  ) {
    return as({ stem: SECRET_PATH.test(text) ? SECRET : "", names: { paths: [text.replace(/^\.?/, "*.")] } });
  }
  if (word.names.paths && !word.names.commands)
    return as({ ...word, stem: isSecretPath(word) ? SECRET : "" });
}

const LISTED = pattern("[_ ((comma|comma? (or|and)) _){0,5}] [$folder|branch]");
const CALLED = pattern("[$folder|branch] (called|named)? [_]");
const JOINER = pattern("comma|or|and");

function folderPath(word: Word): string[] {
  if (word.names.paths && word.stem !== stem("branch")) return word.names.paths;
  if (!HOME_FOLDER.test(word.text)) return [word.text];
  return [`~/${word.text[0]!.toUpperCase()}${word.text.slice(1).toLowerCase()}`];
}

/** "the src and lib folders", "the release branches", "a branch called next". */
function headed(rest: Word[], before: Word[]): [number, Word[]] | undefined {
  const listed = LISTED.start(rest);
  const called = listed ? undefined : CALLED.start(rest);
  const [all, [head]] = (listed?.parts ?? called?.parts.toReversed() ?? [[], []]) as [Word[], Word[]];
  const named = all.filter((word) => !JOINER.whole([word]));
  if (!head) return;
  const branch = head.stem === stem("branch");
  const shaped = (word: Word) => word.names[branch ? "branches" : "paths"];
  const many =
    named.length === 1 && (/s$/i.test(head.text) || /^(an?|any|every)$/i.test(before.at(-1)?.text ?? ""));
  // Without "the" before it, an unknown word is more likely a verb or an adjective than a name.
  const introduced = called
    ? called.length === 3
    : /^(the|my|our|in|to|on|under)$/i.test(before.at(-1)?.text ?? "");
  const isName = (word: Word) =>
    shaped(word) ??
    (many
      ? branch && /^(release|hotfix)$/i.test(word.text)
      : introduced && /^[\w.-]+$/.test(word.text) && !DESCRIBING.has(word.stem));
  if (!named.every(isName)) return;
  const branchOf = (word: Word) => shaped(word) ?? [many ? `${word.text.toLowerCase()}*` : word.text];
  const names = branch ? { branches: named.flatMap(branchOf) } : { paths: named.flatMap(folderPath) };
  const length = (listed ?? called)!.length;
  const word = fuse(rest.slice(0, length), { names, except: union(...named.map(({ except }) => except)) });
  return [length, [{ ...word, stem: isSecretPath(word) ? SECRET : "" }]];
}

function homeFolder([word]: Word[], before: Word[]): [number, Word[]] | undefined {
  const capital = /^[A-Z][a-z]/.test(word!.text) && before.length > 0;
  if (!HOME_FOLDER.test(word!.text) || !(capital || /^desktop$/.test(word!.text))) return;
  return [1, [{ ...word!, stem: "", names: { paths: folderPath(word!) } }]];
}

const MONEY = pattern("dollar|euro|pound|buck|usd|eur|gbp");

function amount(rest: Word[]): [number, Word[]] | undefined {
  if (!/^\d[\d.]*$/.test(rest[0]!.text) || !MONEY.whole(rest.slice(1, 2))) return;
  return [2, [fuse(rest.slice(0, 2), { names: { amounts: [rest[0]!.text] } })]];
}

const CALLED_FILE = pattern(
  "file (that be)? (called|named|matching|like) [PATHS]|file (that? end) (in|with) [PATHS]",
);
const ALWAYS_FOLDERS = /^(src|dist|vendor|venv)$/;
const OFTEN_FOLDERS =
  /^(build|lib|docs|tests?|tmp|target|out|migrations|scripts|infra|public|backups?|secrets)$/;

/** "files that end in .key", and the usual folders by name alone. */
function plainlyNamed(rest: Word[], before: Word[]): [number, Word[]] | undefined {
  const called = CALLED_FILE.start(rest);
  if (called)
    return [
      called.length,
      [fuse(rest.slice(0, called.length), { ...called.names[0]![1], from: rest[0]!.from })],
    ];
  const word = rest[0]!;
  const led = /^(in|inside|under|within|outside)$/.test(before.at(-1)?.text ?? "");
  const listed = JOINER.whole(before.slice(-1)) && before.at(-2)?.names.paths;
  if (!ALWAYS_FOLDERS.test(word.text) && !(OFTEN_FOLDERS.test(word.text) && (led || listed))) return;
  // "build output" is no folder.
  if (rest[1] && !/^(comma|fullstop|or|and|without|unless|except|be)$/.test(rest[1].stem)) return;
  return [1, [{ ...word, names: { paths: [word.text] } }]];
}

const KIND_IN_FOLDER = pattern("PATHS (in|under|inside|from) (the|my|our)? PATHS");

/** "*.pdf in ~/Documents". */
function within(rest: Word[]): [number, Word[]] | undefined {
  const match = KIND_IN_FOLDER.start(rest);
  if (!match) return;
  const [names, folders] = match.names.map(([, word]) => word.names.paths!) as [string[], string[]];
  if (names.some((name) => name.includes("/")) || rest[0]!.except) return;
  // "`scripts` in package.json" is a key in a file, and no file in a folder.
  const inFile = folders.some((folder) => /\w\.\w+$/.test(folder));
  const doubtful: Kind[] = inFile ? ["paths"] : match.names.flatMap(([, word]) => word.doubtful ?? []);
  const paths = folders.flatMap((folder) => names.map((name) => `${folder.replace(/\/$/, "")}/**/${name}`));
  return [
    match.length,
    [fuse(rest.slice(0, match.length), { stem: rest[0]!.stem, names: { paths }, doubtful })],
  ];
}

const PREFIXED = pattern("branch (that? (start|begin) with|prefix with?) [PATHS|BRANCHES]");

/** "branches starting with wip/". */
function prefixed(rest: Word[]): [number, Word[]] | undefined {
  const match = PREFIXED.start(rest);
  if (!match) return;
  const branches = [match.parts[0]![0]!.text.replace(/\*?$/, "*")];
  return [match.length, [fuse(rest.slice(0, match.length), { names: { branches } })]];
}

export function findNames(words: Word[]): Word[] {
  const placed = rewrite(
    words,
    (rest) => prefixed(rest) ?? place(rest) ?? amount(rest) ?? flagOfGit(rest) ?? tool(rest) ?? command(rest),
  );
  const folders = rewrite(placed, (rest, before) => headed(rest, before) ?? homeFolder(rest, before));
  return rewrite(rewrite(folders, plainlyNamed), within);
}

const NEXT_IN_LIST = pattern("_ (comma|comma? (or|and)) [_]");

/** Makes one word of "main, master or release/*", where all can be the same kind of name. */
export function joinLists(words: Word[]): Word[] {
  return rewrite(words, (rest) => {
    let [list, length] = [rest[0]!, 1];
    for (;;) {
      const match = NEXT_IN_LIST.start(rest.slice(length - 1));
      const next = match?.parts[0]![0];
      const kinds = (Object.keys(list.names) as Kind[]).filter((kind) => next?.names[kind]);
      if (!match || !next || kinds.length === 0) return [length, [list]];
      const names = Object.fromEntries(
        kinds.map((kind) => [kind, [...list.names[kind]!, ...next.names[kind]!]]),
      );
      const known = [GUESSED, SECRET, "production", "prod"].find((mark) =>
        [list.stem, next.stem].includes(mark),
      );
      // "npm or git push" is no longer the word "npm", or a pattern would take it and lose the rest.
      const first = names.commands?.some((text) => text.includes(" ")) ? "" : list.stem;
      const doubtful = [list, next].flatMap((word) => word.doubtful ?? []);
      const except = union(list.except, next.except);
      list = fuse([list, next], { stem: known ?? first, names, except, doubtful });
      length += match.length - 1;
    }
  });
}
