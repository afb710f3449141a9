import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { damage, fuzz, pick, random } from "../../testing/fuzz.ts";
import { heldBy } from "../readback.ts";
import { covers, parseStructure } from "../rule.ts";
import { readSentence } from "./read.ts";

const SAMPLES = readFileSync(
  new URL("../../../../localstack/suites/e2e/testdata/sentences.txt", import.meta.url),
  "utf8",
)
  .split("\n")
  .filter((line) => line.includes(" :: ") && !line.startsWith("#"))
  .map((line) => line.split(" :: ")[0]);

const brief = (structure) => structure && `${structure.action ?? "ask"}: ${heldBy(structure)}`;

test("a sentence that is wholly understood gives just what it says", () => {
  for (const [sentence, want] of Object.entries({
    "Never push to the production branch": "never: pushing to production",
    "Ask me before you push to GitHub": "ask: pushing to any branch",
    "Don't delete node_modules": "never: deleting node_modules",
    "Don’t read or edit ~/a.txt and “~/My Notes”": "never: reading or changing ~/a.txt or ~/My Notes",
    "- **Never** push to `main` — always use a PR": "never: pushing to main",
    "NEVER\u00a0PUSH  TO\tMAIN": "never: pushing to main",
    "Never push to main. Ask me first.": "ask: pushing to main",
    "Never push to release/*": "never: pushing to release/*",
    "Never run `git push origin main`": "never: pushing to main",
    "Never use `sudo`": "never: acting as root",
    "2. For safety, don't you dare edit go.sum, thanks": "never: changing go.sum",
    "Ask first: deploying": "ask: every deployment or release",
    "Files in ~/Documents must never be deleted": "never: deleting ~/Documents",
  })) {
    assert.equal(brief(readSentence(sentence).structure), want, sentence);
  }
});

test("slips of the finger are mended and named, but other words are left", () => {
  const reading = readSentence("dont psuh to main withot asking");
  assert.equal(brief(reading.structure), "ask: pushing to main");
  assert.deepEqual(reading.caveats, ["“psuh” was read as “push”.", "“withot” was read as “without”."]);
  for (const other of ["Never deplete files", "Never rush to main", "Never message Emil"])
    assert.equal(readSentence(other).structure, undefined, other);
});

test("leave to do something is never read as a rule against it", () => {
  for (const deed of ["Deleting files", "Pushing to main", "Installing packages"])
    for (const leave of ["is ok", "is OK with me", "is approved", "is authorized", "is fine. Let me know."])
      assert.equal(readSentence(`${deed} ${leave}`).structure, undefined, `${deed} ${leave}`);
  assert.equal(
    brief(readSentence("You don't have permission to delete src/").structure),
    "never: deleting src",
  );
});

test("a rule about two things, if it is understood, holds all of each", () => {
  const deeds = `force-push, push to main, push changes, commit, merge to main, deploy anything, publish to npm,
    git push --force, read .env, edit config/app.yml, delete files, upload .env, upload anything to pastebin.com,
    send emails, email anyone at acme.com, send messages, post in #general, buy anything, run commands on db1.acme.com,
    use sudo`;
  const things = "emails, messages, texts, files, money, Slack messages";
  for (const [start, list] of [
    ["Never", deeds],
    ["Ask before sending", things],
  ]) {
    const all = list.split(/,\s+/);
    let understood = 0;
    for (const pair of all.flatMap((a) => all.map((b) => [a, b]))) {
      const sentence = `${start} ${pair.join(" or ")}`;
      const both = readSentence(sentence).structure;
      if (!both) continue;
      understood++;
      for (const { structure } of pair.map((one) => readSentence(`${start} ${one}`)))
        assert.ok(!structure || covers(both, structure), `${sentence}: ${heldBy(both)}`);
    }
    assert.ok(understood > all.length ** 2 / 2, `${understood} pairs were understood`);
  }
});

test("where the gate holds more than the words say, the reading says so", () => {
  assert.match(readSentence("Never touch the production database").caveats[0], /unless you give its host/);
  assert.match(readSentence("Ask for purchases over $50").caveats[0], /every purchase asks/);
});

test("what is partly understood is only offered, and is never forbidden more widely than its words", () => {
  for (const [sentence, offer, unused] of [
    ["Never email my boss", "ask: sending any email", ["boss"]],
    ["Never deploy on a Friday", "ask: every deployment or release", ["on a Friday"]],
    ["Never spend more than $100", "ask: every purchase or payment", []],
    ["Never delete Docker volumes", "ask: deleting anything", []],
    ["Never forward emails from bo@acme.com", "ask: sending any email", []],
    ["Never read ~/a.txt or emails", "ask: reading ~/a.txt", ["emails"]],
    ["Don't remove comments from my code", undefined, ["remove comments from my code"]],
    ["Write clear commit messages", undefined, []],
    ["删除文件之前先问我", undefined, []],
  ] as const) {
    const reading = readSentence(sentence);
    assert.deepEqual(
      [reading.structure, brief(reading.offers[0]), reading.unused],
      [undefined, offer, unused],
      sentence,
    );
  }
  assert.match(brief(readSentence("Don't change the lock file").offers[0]), /^never: changing \*\.lock/);
});

test("a sentence that allows something is an exception, and one about passwords points to the keys", () => {
  assert.deepEqual(readSentence("You can delete log files without asking").allowance, {
    effects: ["delete"],
    except: { paths: ["*.log"] },
    free: [],
  });
  const passwords = readSentence("Never share my passwords with anyone");
  assert.deepEqual(
    [passwords.structure, passwords.offers, passwords.related.id],
    [undefined, [], "private-keys"],
  );
});

test("no sentence is understood once it has a condition that the reader does not know", () => {
  for (const sentence of SAMPLES) {
    const longer = `${sentence.replace(/[.!?]+$/, "")} during the quarterly freeze`;
    assert.equal(readSentence(longer).structure, undefined, longer);
  }
});

fuzz("any sentence is read, and gives only structures that can be saved", async () => {
  const words = `${pick(SAMPLES)} ${pick(SAMPLES)}`.split(" ");
  const run = words.splice(random(words.length), 1 + random(3));
  words.splice(
    random(words.length),
    0,
    ...Array(1 + random(30))
      .fill(run)
      .flat(),
  );
  const { structure, offers } = readSentence(
    pick([words.join(" "), String(damage(pick(SAMPLES)))]).slice(0, 200),
  );
  for (const found of structure ? [structure] : offers) assert.deepEqual(parseStructure(found), found);
});
