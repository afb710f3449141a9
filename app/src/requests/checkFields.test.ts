import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsOf } from "./checkFields.ts";

test("mail is shown as fields, with who gets it first", () => {
  const json = String.raw`{"body": "Hi\n\u003cb\u003e", "bcc": ["x@a.com", "y@a.com"], "draft": false, "note": "",
    "subject": "Q3", "to": [{"address": "ann@a.com"}]}`;
  assert.deepEqual(fieldsOf(json), [
    ["to › address", "ann@a.com"],
    ["bcc 1", "x@a.com"],
    ["bcc 2", "y@a.com"],
    ["subject", "Q3"],
    ["body", "Hi\n<b>"],
    ["draft", "false"],
    ["note", '""'],
  ]);
});

test("what fields would not show whole stays as it came", () => {
  const many = JSON.stringify({ ids: Array.from({ length: 41 }, (_, i) => i) });
  for (const json of ['{"to":"a","to":"b"}', '{"id":12345678901234567890}', "[1]", "{}", "not json", many]) {
    assert.equal(fieldsOf(json), undefined, json);
  }
});
