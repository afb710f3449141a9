import assert from "node:assert/strict";
import { test } from "node:test";
import { checkValues, cleanField, MAX_FIELDS, MAX_VALUE } from "./checks.ts";
import { readEntries, toEntries } from "./draft.ts";
import { kindOf, kinds } from "./kinds.ts";

const today = new Date(2030, 5, 30);
const clean = (key: string, typed: string) =>
  cleanField(
    kinds.flatMap((kind) => kind.fields).find((field) => field.key === key)!,
    typed,
    today,
  );

test("what people type or paste becomes the plain value", () => {
  for (const [key, value, ...typings] of [
    [
      "number",
      "4242424242424242",
      " 4242 4242-4242\u00a04242\r\n",
      "\ufeff４２４２\u20134242\u200b4242\u20114242\u202c",
    ],
    ["number", "378282246310005", "3782 822463 10005"],
    ["expiry", "06/30", "6/30", "06 / 2030", "0630", "630", "06-30", "062030", "2030-06"],
    ["expiry", "01/31", "1/31", "12031", "131"],
    ["cvv", "012", "012 "],
    ["ssn", "078051120", "078-05-1120"],
    ["routing", "021000021", "021 000 021"],
    ["account", "000123456", "000-123-456"],
    ["dob", "1992-02-29", "1992/2/29", "19920229"],
    ["email", "a+b@example.com", " a+b@example.com "],
    ["phone", "+1 (555) 010-0199 x12", "\u202a+1 (555) 010\u20110199 x12\u202c"],
    ["code", "123456", "123 456", "123-456"],
    ["code", "G-12ab", " G-12ab\n"],
    ["address", "1 Elm St\nSpringfield", "1 Elm St\r\nSpringfield\r\n"],
    ["zip", "", " \u200b"],
  ]) {
    for (const typed of typings) assert.equal(clean(key, typed), value, typed);
  }
});

test("a mistake is named", () => {
  for (const [key, typed, problem] of [
    ["number", "4242424242424241", /mistyped/],
    ["number", "0000000000000000", /mistyped/],
    ["number", "4242 4242", /12 to 19 digits, not 8/],
    ["number", "4242O24242424242", /digits only/],
    ["number", "", /needed/],
    ["expiry", "05/30", /expired/],
    ["expiry", "13/31", /month and year/],
    ["cvv", "12", /3 or 4 digits/],
    ["ssn", "123-00-6789", /is issued/],
    ["routing", "021000012", /mistyped/],
    ["dob", "1991-02-29", /no such date/],
    ["dob", "04/05/1990", /year, month and day/],
    ["dob", "2030-07-01", /future/],
    ["email", "a@b", /name@example/],
    ["phone", "call me", /Write a number/],
  ]) {
    assert.throws(() => clean(key, typed), problem, typed);
  }
});

test("custom fields get names that a variable can have, once each", () => {
  const custom = kindOf("custom")!;
  const read = (...pairs: string[][]) =>
    readEntries(
      custom,
      pairs.map(([key, typed]) => ({ key, typed })),
    );
  assert.deepEqual(read(["API key ", "a b"], ["", ""], ["unused", ""]).values, { api_key: "a b" });
  assert.deepEqual(Object.keys(read(["__proto__", "x"]).values!), ["__proto__"]);
  assert.match(read(["api-key", "a"], ["API key", "b"]).entries[1].keyError!, /Another field/);
  assert.match(read(["", "a"]).entries[0].keyError!, /name/);
  assert.throws(() => read(["", ""]), /at least one/);
  assert.deepEqual(toEntries(custom, undefined, ["constructor"]), [{ key: "constructor", typed: "" }]);
});

test("an item has limits", () => {
  const many = (length: number) => Object.fromEntries(Array.from({ length }, (_, i) => [i, "x"]));
  const full = "é".repeat(MAX_VALUE / 2);
  checkValues(many(MAX_FIELDS));
  checkValues({ a: full, b: full });
  assert.throws(() => checkValues(many(MAX_FIELDS + 1)), /at most 50/);
  assert.throws(() => checkValues({ a: `${full}x` }), /over 8 KB/);
  assert.throws(() => checkValues({ a: full, b: full, c: "x" }), /over 16 KB/);
});

test("a field may be called anything, and keeps that label when it is edited", () => {
  const typed = ["Contraseña", "Straße", "PIN (door)", "密码", "Пароль", "API key"].map((key) => ({
    key,
    typed: "x",
  }));
  const { values, labels } = readEntries(kindOf("custom"), typed);
  assert.deepEqual(Object.keys(values), [
    "contrasena",
    "strasse",
    "pin_door",
    "field_4",
    "field_5",
    "api_key",
  ]);
  assert.deepEqual(Object.values(labels), ["Contraseña", "Straße", "PIN (door)", "密码", "Пароль"]);
  const again = readEntries(
    kindOf("custom"),
    toEntries(kindOf("custom"), { fields: values, labels }).slice(4),
  );
  assert.deepEqual([again.values, again.labels], [{ field_5: "x", api_key: "x" }, { field_5: "Пароль" }]);
});

test("a card that has expired can be saved again, but no new date may be past", () => {
  const payment = kindOf("payment");
  const fields = { number: "4242424242424242", expiry: "01/20", cvv: "123" };
  const entries = toEntries(payment, { fields });
  assert.deepEqual(readEntries(payment, entries).values, fields);
  const edited = entries.map((entry) => (entry.key === "expiry" ? { ...entry, typed: "02/20" } : entry));
  assert.equal(readEntries(payment, edited).values, undefined);
});
