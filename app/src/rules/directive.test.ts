import assert from "node:assert/strict";
import { test } from "node:test";
import { categories, effects, templates } from "./catalog.ts";
import {
  isEnforced,
  joinList,
  MAX_DESCRIPTION,
  MAX_ENTRIES,
  MAX_ENTRY,
  MAX_TITLE,
  parseDirective,
  splitList,
  weakens,
} from "./directive.ts";
import { complete, startDraft, toDirective } from "./draft.ts";
import { describe, suggestEffects } from "./suggest.ts";

const written = (title: string) => parseDirective(toDirective(complete({ ...startDraft(), title })));

test("there are 15 enforced templates in 6 categories, and every effect has one", () => {
  const sizes = categories.map(({ id }) => [id, templates.filter((t) => t.category === id).length]);
  assert.deepEqual(Object.fromEntries(sizes), {
    communication: 4,
    financial: 2,
    social: 2,
    smartHome: 3,
    development: 2,
    data: 2,
    system: 0,
  });
  assert.equal(new Set(templates.map(({ id }) => id)).size, 15);
  assert.ok(templates.every(isEnforced));
  assert.deepEqual(new Set(templates.flatMap((t) => t.effects)), new Set(effects.map(({ id }) => id)));
});

test("effects are suggested from plain English", () => {
  for (const [title, want] of Object.entries({
    "Ask before sending work emails": ["email"],
    "Require approval for any purchase": ["purchase"],
    "Never post to social media without confirmation": ["post"],
    "Ask before running rm or delete commands": ["delete"],
    "Require approval to unlock doors": ["home"],
    "Check with me before DELETING things or sharing them": ["delete", "upload"],
    "Don’t e-mail or text my boss": ["email", "message"],
    "Ask before pushing to main": ["git-push"],
    "Ask before dropping a table": ["delete"],
    "Ask before changing the Postgres format or context": [],
    删除文件之前先问我: [],
  })) {
    assert.deepEqual(suggestEffects(title), want, title);
  }
});

test("the description names what the rule is about", () => {
  for (const [title, trigger] of Object.entries({
    "Ask before booking travel.": "booking travel",
    "Ask for my approval before you book travel": "book travel",
    "Require approval to book travel": "book travel",
    "Don’t book travel without asking me": "book travel",
    "Booking travel needs my approval": "Booking travel",
  })) {
    assert.match(
      describe(title, []),
      new RegExp(`^TRIGGER: ${trigger}\\. ACTION: Ask .* CONSTRAINT: `),
      title,
    );
  }
  assert.match(describe("Always answer in French", []), /CONSTRAINT: Always answer in French\.$/);
});

test("a new rule gets the quiet defaults, unless it says any or every", () => {
  assert.deepEqual(written("Ask before deleting").scope.free, ["temporary", "build-output", "recoverable"]);
  assert.deepEqual(written("Ask before every push").scope.free, []);
});

test("opening and saving a rule changes nothing", () => {
  const odd = parseDirective({ title: "Odd", effects: ["delete"], scope: { except: ["/srv/a, b"] } });
  for (const directive of [...templates, odd, written("Ask before deploying")]) {
    assert.deepEqual(parseDirective(toDirective(complete(startDraft(directive)))), directive);
  }
});

test("a derived description follows the rule, and the owner's own does not", () => {
  const derived = written("Ask before booking travel");
  const reworded = (description: string) =>
    complete({ ...startDraft({ ...derived, description }), title: "Ask before booking hotels" }).description;
  assert.match(reworded(derived.description), /booking hotels/);
  assert.equal(reworded("Mine"), "Mine");
});

test("enforcing an advisory rule adds the suggested effects, and is no weakening", () => {
  const advisory = parseDirective({ title: "Ask before sending emails", description: "Mine" });
  const enforced = parseDirective(toDirective(complete(startDraft(advisory, true))));
  assert.deepEqual(enforced.effects, ["email"]);
  assert.ok(!weakens(advisory, enforced));
});

test("lists are read as people type them", () => {
  assert.deepEqual(splitList(" a, b c\r\n\r\n“d, e”，\"f\" ,, 'g'\u00a0"), ["a", "b c", "d, e", "f", "g"]);
  assert.deepEqual(splitList(joinList(["/a, b", "c"], ", ")), ["/a, b", "c"]);
});

test("what is too long, or could never match, is refused with its cause", () => {
  const many = (n: number) => Array.from({ length: n }, (_, i) => `word${i}`);
  parseDirective({
    title: "x".repeat(MAX_TITLE),
    description: "x".repeat(MAX_DESCRIPTION),
    triggers: many(MAX_ENTRIES),
  });
  for (const [raw, cause] of [
    [{ title: " \n" }, /Write the rule/],
    [{ title: "x".repeat(MAX_TITLE + 1) }, /200 characters/],
    [{ description: "x".repeat(MAX_DESCRIPTION + 1) }, /2000 characters/],
    [{ triggers: many(MAX_ENTRIES + 1) }, /at most 50/],
    [{ triggers: ["x".repeat(MAX_ENTRY + 1)] }, /over 300/],
    [{ triggers: [">>"] }, /never match/],
    [{ scope: { only: ["./photos"] } }, /in full/],
    [{ scope: { except: ["$HOME/tmp"] } }, /in full/],
    [{ scope: { except: ["photos/"] } }, /in full/],
  ] as const) {
    assert.throws(() => parseDirective({ title: "Rule", ...raw }), cause);
  }
});

test("an edit weakens a rule unless it only restricts more", () => {
  const scope = { free: ["temporary"], except: ["/a"], only: ["/b"] };
  const before = parseDirective({ title: "Rule", effects: ["delete"], triggers: ["sudo"], scope });
  const scoped = (change: object) => ({ scope: { ...scope, ...change } });
  const weaker = [
    { enabled: false },
    { title: "Other" },
    { description: "Other" },
    { effects: ["email"] },
    { triggers: [] },
  ];
  for (const change of [
    ...weaker,
    ...[{ free: ["build-output"] }, { except: ["/a", "/c"] }, { only: ["/c"] }].map(scoped),
  ]) {
    assert.ok(weakens(before, { ...before, ...change }), JSON.stringify(change));
  }
  const stricter = [{ category: "data" }, { effects: ["delete", "email"] }];
  for (const change of [
    ...stricter,
    ...[{ free: [] }, { except: [] }, { only: [] }, { only: ["/b", "/c"] }].map(scoped),
  ]) {
    assert.ok(!weakens(before, { ...before, ...change }), JSON.stringify(change));
  }
  assert.ok(weakens({ ...before, ...scoped({ only: [] }) }, before));
});
