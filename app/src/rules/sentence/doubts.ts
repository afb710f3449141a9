// Finds the words that are shaped like a name, and may well be something else: `timeout` and process.env are no
// files, and acme/site is no branch. A rule on one of those would hold nothing, so the owner has to confirm it.
import type { Kind, Word } from "./words.ts";

const oneOf = (words: string) => `(${words.trim().replaceAll(/\s+/g, "|")})`;

const EXTENSION =
  oneOf(`pem key crt cer p12 pfx jks keystore kdbx gpg pub env log csv tsv pdf sql json jsonc jsonl xml
  md mdx rst txt tmp bak db sqlite sqlite3 dump lock lockb toml ini cfg conf config properties plist yml yaml png jpg
  jpeg gif svg ico heic mp3 mp4 mov zip gz tar tgz py pyi pyc ipynb js jsx mjs cjs ts tsx mts vue svelte astro html css
  scss go mod sum work rs rb erb php java kt kts gradle swift c h cc cpp hpp cs csproj sln ex exs dart lua sh bash zsh
  ps1 bat tf tfvars tfstate hcl nix proto graphql gql prisma snap doc docx xls xlsx ppt pptx pbxproj xcodeproj
  parquet bin local example production`);
const FOLDER =
  oneOf(`src lib app apps packages pkg cmd internal build dist out target bin vendor venv node_modules doc
  docs test tests spec e2e db data config configs scripts tools infra deploy terraform public static assets tmp logs
  migrations backup backups secrets generated gen prisma supabase third_party frontend backend web legacy`);
const CODE = new RegExp(
  String.raw`^((process|import\.meta|deno|bun|c|ctx|context)\.env|(console|math|logger)\.log|
    (this|self|props|req|res|window)\.\w+|(node|next|nuxt|vue|react|express|three|d3|chart|moment)\.js|
    \.(only|skip|then|catch|unwrap)|/(api|v\d+)(/.*)?)$`.replaceAll(/\s/g, ""),
  "i",
);
const SURE_PATH = new RegExp(
  String.raw`^([~/.*]|\$HOME)|/$|\.(${EXTENSION}|\*)$|^${FOLDER}(/|$)|/.*[/.]|\*\*|^[^/]*\*`,
  "i",
);
const SURE_BRANCH = /\*|^(origin|upstream|releases?|feat|feature|hotfix|fix|bugfix|wip|env|deploy)\/|^[^/]*$/;
const VERSIONED =
  /^(v|es|python|node|java|utf|http|oauth|ipv|sha|md|base|log4j)-?\d*$|^socket\.io$|^asp\.net$/i;

const CALLS_IT_A_FILE = /^(files?|folders?|director(y|ies)|dirs?|called|named|matching)$/i;
const LEADS_TO_A_FOLDER = /^(in|inside|under|within|outside|into)$/i;

function isPath({ text, names }: Word, before: string, after: string): boolean {
  if (CALLS_IT_A_FILE.test(before) || CALLS_IT_A_FILE.test(after)) return true;
  if (CODE.test(text)) return false;
  if (SURE_PATH.test(text)) return true;
  // A word with no dot or slash has only its quotes to go by, unless it is a file that everyone knows.
  const wellKnown = !/[./]/.test(text) && !names.commands;
  return wellKnown || (LEADS_TO_A_FOLDER.test(before) && /^[a-z\d_/-]+$/.test(text));
}

export const markDoubts = (words: Word[]): Word[] =>
  words.map((word, at) => {
    const [before, after] = [words[at - 1]?.text ?? "", words[at + 1]?.text ?? ""];
    const doubtful: Kind[] = [];
    if (word.names.paths && !isPath(word, before, after)) doubtful.push("paths");
    if (word.names.branches && !SURE_BRANCH.test(word.text)) doubtful.push("branches");
    if (word.names.hosts && VERSIONED.test(word.text)) doubtful.push("hosts");
    return { ...word, doubtful };
  });
