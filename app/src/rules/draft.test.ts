import assert from "node:assert/strict";
import { test } from "node:test";
import { templates } from "./catalog.ts";
import {
  adopt,
  confirm,
  formOf,
  joinList,
  splitList,
  startDraft,
  toRule,
  toSeveralRules,
  withTypedLists,
} from "./draft.ts";
import { parseRule, parseStructure, weakens } from "./rule.ts";
import { readSentence } from "./sentence/read.ts";
import { standingOf } from "./standing.ts";
import { describe } from "./suggest.ts";

const typed = (title: string) => ({ ...startDraft(), title });
const written = (title: string) => toRule(typed(title));

test("the description names what the rule is about", () => {
  for (const [title, trigger] of Object.entries({
    "Ask before booking travel.": "booking travel",
    "Ask for my approval before you book travel": "book travel",
    "Require approval to book travel": "book travel",
    "Don’t book travel without asking me": "book travel",
    "Booking travel needs my approval": "Booking travel",
  })) {
    assert.match(
      written(title).description,
      new RegExp(`^TRIGGER: ${trigger}\\. ACTION: Ask .* CONSTRAINT: `),
      title,
    );
  }
  assert.match(
    describe("Always answer in French", parseStructure({})),
    /CONSTRAINT: Always answer in French\.$/,
  );
  assert.match(written("Never push to main").description, /pushing to main\. ACTION: Do not do it/);
});

test("an exception that the sentence contradicts is off", () => {
  assert.deepEqual(written("Ask before deleting").scope.free, ["temporary", "build-output"]);
  for (const title of ["Ask before deleting anything", "Ask before you push", "Don't delete node_modules"]) {
    assert.deepEqual(written(title).scope.free, [], title);
  }
});

test("opening and saving a rule changes nothing", () => {
  const odd = parseRule({
    title: "Odd",
    effects: ["delete"],
    scope: { except: ["/srv/a, b", "*.log"] },
    confirmed: true,
  });
  for (const rule of [...templates, odd, written("Ask before deploying"), written("Never read .env")]) {
    assert.equal(JSON.stringify(toRule(startDraft(rule))), JSON.stringify(rule));
  }
});

test("a derived description follows the rule, and the owner's own does not", () => {
  const derived = written("Ask before booking travel");
  const reworded = (description: string) =>
    toRule({ ...startDraft({ ...derived, description }), title: "Ask before booking hotels" }).description;
  assert.match(reworded(derived.description), /booking hotels/);
  assert.equal(reworded("Mine"), "Mine");
});

test("rewording a saved rule changes its structure only when the owner takes the offer", () => {
  const saved = { ...written("Ask before deleting"), description: "Mine", except: { paths: ["~/scratch"] } };
  const draft = { ...startDraft(saved), title: "Never delete ~/photos" };
  assert.equal(standingOf(toRule(draft), ["never"]), "unconfirmed");
  const { action, only, except, description } = toRule(adopt(draft, readSentence(draft.title).structure));
  assert.deepEqual([action, only, except], ["never", { paths: ["~/photos"] }, { paths: ["~/scratch"] }]);
  assert.match(description, /deleting ~\/photos/);
});

test("a confirmation lasts until the wording or the structure changes", () => {
  const draft = typed("Hands off my stuff, you rascal");
  const confirmed = confirm({ ...draft, form: { ...formOf(draft), effects: ["delete"] } });
  assert.ok(toRule(confirmed).confirmed);
  assert.ok(!toRule({ ...confirmed, title: "Another thing" }).confirmed);
  assert.ok(!toRule({ ...confirmed, form: { ...confirmed.form, effects: ["email"] } }).confirmed);
});

test("enforcing an advisory rule takes what its wording says, and is no weakening", () => {
  const advisory = parseRule({ title: "Ask before deleting things", description: "Mine" });
  const enforced = toRule(startDraft(advisory, true));
  assert.deepEqual(enforced.effects, ["delete"]);
  assert.ok(!weakens(advisory, enforced));
});

test("an old exception that did nothing comes to life only when the owner converts it", () => {
  const old = parseRule({
    title: "Old",
    effects: ["delete", "email"],
    scope: { except: ["*.log", "*@example.com"] },
  });
  const draft = startDraft(old);
  const converted = toRule({ ...draft, form: withTypedLists(draft.form) });
  assert.deepEqual(converted.except, { paths: ["*.log"], recipients: ["*@example.com"] });
  assert.ok(weakens(old, converted));
});

test("a sentence that one rule cannot hold is saved as several", () => {
  const title = "Never force-push, and ask before pushing to main";
  const rules = toSeveralRules(title, readSentence(title).offers);
  assert.deepEqual(
    rules.map(({ action, effects, only }) => [action, effects, only]),
    [
      ["never", ["force-push"], undefined],
      [undefined, ["git-push"], { branches: ["main"] }],
    ],
  );
});

test("lists are read as people type them", () => {
  assert.deepEqual(splitList(" a, b c\r\n\r\n“d, e”，\"f\" ,, 'g'\u00a0"), ["a", "b c", "d, e", "f", "g"]);
  assert.deepEqual(splitList(joinList(["/a, b", "c"], ", ")), ["/a, b", "c"]);
  assert.deepEqual(splitList('"Doe, Jo" <jo@x.com>, b@x.com'), ['"Doe, Jo" <jo@x.com>', "b@x.com"]);
});
