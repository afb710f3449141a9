import assert from "node:assert/strict";
import { test } from "node:test";
import { requiredBy, toWire, wants } from "./abilities.ts";
import { starterSets, template, templates } from "./catalog.ts";
import { MAX_ENTRIES, MAX_ENTRY } from "./conditions.ts";
import { effects } from "./effects.ts";
import { migrate } from "./migrate.ts";
import { readBack } from "./readback.ts";
import { isMatched, MAX_DESCRIPTION, MAX_TITLE, parseRule, weakens } from "./rule.ts";
import { standingOf } from "./standing.ts";

const rule = (raw: object) => parseRule({ id: "r", title: "Rule", ...raw });
const only = (effect: string, kind: string, ...entries: string[]) =>
  rule({ effects: [effect], only: { [kind]: entries } }).only![kind];

test("every effect has a template, and the starter sets are made of templates", () => {
  assert.equal(new Set(templates.map(({ id }) => id)).size, 25);
  assert.equal(templates[14].id, "deleting-files");
  assert.ok(templates.every(isMatched));
  assert.deepEqual(new Set(templates.flatMap((t) => t.effects)), new Set(effects.map(({ id }) => id)));
  assert.ok(starterSets.every((set) => set.templates.every(Boolean)));
});

test("what is too long, or could never match, is refused with its cause", () => {
  const many = (n: number) => Array.from({ length: n }, (_, i) => `word${i}`);
  rule({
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
    [{ action: "sometimes" }, /asks, or says never/],
    [{ effects: ["read"] }, /Say which files/],
    [{ effects: ["git-push"], only: { paths: ["~/app"] } }, /cannot be narrowed by paths/],
    [{ effects: ["install"], only: { outsideProject: true } }, /cannot be narrowed/],
    [{ effects: ["read"], only: { paths: [".env"] }, except: { paths: [".env"] } }, /would hold nothing/],
  ] as const) {
    assert.throws(() => rule(raw), cause);
  }
});

test("an entry is taken as it was meant", () => {
  assert.deepEqual(only("git-push", "branches", "origin/main", "refs/heads/release/*"), [
    "main",
    "release/*",
  ]);
  assert.deepEqual(
    only("email", "recipients", "Sales <Sales@acme.com>", "a@x.com; b@x.com", "*@example.com"),
    ["sales@acme.com", "a@x.com", "b@x.com", "*@example.com"],
  );
  assert.deepEqual(only("message", "recipients", "#general", "(202) 555-0100", "C024BE91L").length, 3);
  assert.deepEqual(only("delete", "paths", "*.log", "./photos/", "$HOME/My Files", "/"), [
    "*.log",
    "photos",
    "~/My Files",
    "/",
  ]);
  assert.deepEqual(only("remote", "hosts", "https://DB.example.com/", "*.corp", "prod"), [
    "db.example.com",
    "*.corp",
    "prod",
  ]);
});

test("an entry that would silence its rule is refused with the reason", () => {
  for (const [effect, kind, entry, reason] of [
    ["git-push", "branches", "~/code/app", /is a folder/],
    ["git-push", "branches", "github.com", /host or an address/],
    ["git-push", "branches", "github.com/acme/app", /host or an address/],
    ["git-push", "branches", "main master", /own line/],
    ["git-push", "branches", "ma\u200bin", /hidden character/],
    ["email", "recipients", "my boss", /not an address/],
    ["email", "recipients", "#general", /not an address/],
    ["email", "recipients", "a@x.com b@x.com", /not an address/],
    ["message", "recipients", "general", /names nobody/],
    ["delete", "paths", "../photos", /no fixed place/],
    ["delete", "paths", "$DATA", /no fixed place/],
    ["delete", "paths", "*.log *.tmp", /own line/],
    ["delete", "paths", "*.{log,tmp}", /not a pattern/],
    ["delete", "paths", "C:\\Users", /not a path/],
    ["remote", "hosts", "root@db.example.com", /not a host/],
    ["database", "hosts", "db.example.com:5432", /not a host/],
  ] as const) {
    assert.throws(() => only(effect, kind, entry), reason, entry);
  }
});

test("an edit weakens a rule unless it only restricts more", () => {
  const typed = {
    action: "never",
    effects: ["delete"],
    triggers: ["sudo"],
    only: { paths: ["/b"] },
    except: { paths: ["/a"] },
  };
  const untyped = { effects: ["delete"], scope: { free: ["temporary"], except: ["/a"], only: ["/b"] } };
  const scoped = (change: object) => ({ scope: { ...untyped.scope, ...change } });
  for (const [base, weaker, stricter] of [
    [
      typed,
      [
        { enabled: false },
        { title: "Other" },
        { description: "Other" },
        { action: "ask" },
        { triggers: [] },
        { effects: ["upload"] },
        { only: { paths: ["/c"] } },
        { only: { outsideProject: true } },
        { except: { paths: ["/a", "/c"] } },
      ],
      [
        { category: "data" },
        { effects: ["delete", "email"] },
        { only: {} },
        { only: { paths: ["/b", "/c"] } },
        { except: {} },
      ],
    ],
    [
      untyped,
      [
        ...[{ free: ["build-output"] }, { except: ["/a", "/c"] }, { only: ["/c"] }].map(scoped),
        { only: { paths: ["/b"] } },
      ],
      [
        { action: "never" },
        ...[{ free: [] }, { except: [] }, { only: [] }, { only: ["/b", "/c"] }].map(scoped),
      ],
    ],
    [{ effects: ["upload"], only: { paths: ["/b"] } }, [{ only: { paths: ["/b"], hosts: ["x.com"] } }], []],
  ]) {
    for (const change of weaker)
      assert.ok(weakens(rule(base), rule({ ...base, ...change })), JSON.stringify(change));
    for (const change of stricter)
      assert.ok(!weakens(rule(base), rule({ ...base, ...change })), JSON.stringify(change));
  }
});

test("an untyped list is migrated only where it keeps its meaning", () => {
  const migrated = (effect: string, scope: object) => migrate(rule({ effects: effect.split(" "), scope }));
  assert.deepEqual(
    migrated("delete", { except: ["~/scratch/"], free: ["temporary"] }),
    rule({ effects: ["delete"], scope: { free: ["temporary"] }, except: { paths: ["~/scratch"] } }),
  );
  assert.deepEqual(migrated("email", { only: ["Sales <sales@acme.com>", "a@x.com; b@x.com"] }).only, {
    recipients: ["sales@acme.com", "a@x.com", "b@x.com"],
  });
  assert.deepEqual(migrated("git-push", { except: ["docs"] }).except, { branches: ["docs"] });
  const push = migrated("git-push", { only: ["origin/main", "dev next"], free: ["side-branches"] });
  assert.deepEqual(
    [push.scope, push.only],
    [{ only: ["main", "dev", "next"], except: [], free: [] }, undefined],
  );
  for (const [effect, scope] of [
    ["delete", { except: ["*.log"] }],
    ["delete", { except: ["~/scratch", "api.example.com"] }],
    ["delete", { only: ["photos"] }],
    ["email", { except: ["*@example.com"] }],
    ["email", { except: ["@example.com"] }],
    ["email", { except: ["Ann <ann@example.com>"] }],
    ["email", { only: ["my boss"] }],
    ["git-push", { except: ["release/*"] }],
    ["git-push", { except: ["origin/docs"] }],
    ["delete email", { only: ["~/photos"] }],
  ] as const) {
    assert.deepEqual(
      migrated(effect, scope),
      rule({ effects: effect.split(" "), scope }),
      JSON.stringify(scope),
    );
  }
  assert.deepEqual(migrate(push), push);
});

test("the first release is sent the same lists, or none", () => {
  const sent = (raw: object) => {
    const { only, except } = toWire(rule(raw)).scope;
    return [only, except, wants(rule(raw))];
  };
  assert.deepEqual(sent({ effects: ["delete"], only: { paths: ["~/a"] }, except: { paths: ["~/a/b"] } }), [
    ["~/a"],
    ["~/a/b"],
    [],
  ]);
  assert.deepEqual(
    sent({ effects: ["delete"], only: { paths: ["~/a", "b"] }, except: { paths: ["*.log"] } }),
    [[], [], ["conditions"]],
  );
  assert.deepEqual(sent({ effects: ["git-push"], only: { branches: ["main", "release/*"] } }), [
    [],
    [],
    ["conditions"],
  ]);
  assert.deepEqual(sent({ effects: ["message"], only: { recipients: ["#general"] } }), [
    [],
    [],
    ["conditions"],
  ]);
  assert.deepEqual(sent({ effects: ["delete", "email"], only: { paths: ["~/a"] } }), [
    [],
    [],
    ["conditions"],
  ]);
  assert.deepEqual(sent({ effects: ["upload"], except: { hosts: ["backup.example.com"] } }), [
    [],
    ["backup.example.com"],
    [],
  ]);
  assert.deepEqual(sent({ effects: ["delete"], scope: { except: ["*.log"] } }), [[], ["*.log"], []]);
});

test("a policy requires only what would otherwise let something through", () => {
  assert.deepEqual(requiredBy(templates.slice(0, 15)), []);
  assert.deepEqual(
    requiredBy([template("private-keys"), { ...template("changing-access"), enabled: false }]),
    ["effect:read", "never"],
  );
});

test("a rule is Enforced only if the agent can, and its words are what it holds", () => {
  const [keys, deleting] = [template("private-keys"), template("deleting-files")];
  const production = { title: "Never push to the production branch", effects: ["git-push"] };
  const github = { title: "Ask me before you push to GitHub", effects: ["git-push"] };
  for (const [standing, one, can] of [
    ["enforced", keys, ["never", "effect:read"]],
    ["outdated", keys, ["never"]],
    ["outdated", keys, []],
    ["unreported", keys, undefined],
    ["enforced", deleting, undefined],
    ["enforced", { ...deleting, scope: { ...deleting.scope, free: ["temporary"] } }, []],
    ["off", { ...keys, enabled: false }, []],
    ["advisory", rule({}), []],
    ["unknown", rule({ effects: ["delete", "teleport"], confirmed: true }), ["effect:teleport"]],
    ["faulty", rule({ effects: ["email"], scope: { only: ["my boss"] }, confirmed: true }), []],
    ["unconfirmed", rule({ ...production, scope: { free: ["side-branches"] } }), ["never"]],
    ["unconfirmed", rule({ ...github, scope: { free: ["side-branches"] } }), []],
    ["unconfirmed", rule({ ...github, only: { branches: ["main"] } }), []],
    ["enforced", rule(github), []],
    ["unconfirmed", rule({ title: "Write clear commit messages", effects: ["message"] }), []],
    ["enforced", rule({ title: "删除文件之前先问我", effects: ["delete"], confirmed: true }), []],
  ] as const) {
    assert.equal(standingOf(one, can), standing, one.title);
  }
});

test("the read-back is made from the structure, exceptions included", () => {
  assert.equal(
    readBack(template("env-files")),
    "You are asked before reading or changing .env or .env.*. Except: .env.example, .env.sample, .env.template and .env.*.example.",
  );
  assert.equal(
    readBack(template("push-to-main")),
    "You are asked before pushing to any branch. Except: side branches.",
  );
  assert.equal(
    readBack(
      rule({ action: "never", effects: ["upload", "email"], triggers: ["ftp"], only: { hosts: ["x.com"] } }),
    ),
    "Always denied: uploading any file to x.com; sending any email; using “ftp”.",
  );
});
