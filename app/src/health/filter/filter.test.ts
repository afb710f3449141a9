import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import metrics from "../metrics.json" with { type: "json" };
import { AppleFilter } from "./apple.ts";
import { AutoFilter } from "./auto.ts";
import { dayOf, instantOf } from "./clock.ts";
import { filterExport } from "./filter.ts";
import { PART_SIZE } from "./parts.ts";
import { JsonWalker } from "./json.ts";
import { firstDay, Selector } from "./selection.ts";
import { makeZip } from "../../testing/zip.ts";

const fixture = (name: string) =>
  readFileSync(
    new URL(`../../../../agentcli/internal/health/export/testdata/${name}`, import.meta.url),
    "utf8",
  );
const XML = fixture("export.xml");
const AUTO = fixture("auto.json");
const ALL = metrics.map(({ key }) => key);

async function run(content: BlobPart, chosen = ALL, from = "") {
  const result = await filterExport(new Blob([content]), { metrics: chosen, from }, () => {});
  return { ...result, sent: gunzipSync(await result.gzip.bytes()).toString() };
}

const values = (xml: string) => [...xml.matchAll(/<Record .*? value="(.*?)"/g)].map((match) => match[1]);

test("only the chosen metrics and days leave the phone", async () => {
  const { sent, kept } = await run(XML, ["steps"], "2024-03-03");
  assert.deepEqual(values(sent), ["8642", "8642"]);
  assert.deepEqual(kept, { steps: 2 });
  assert.doesNotMatch(sent, /Workout|Sleep|03-02/);
});

test("choosing everything still sends nothing beyond the metrics", async () => {
  assert.doesNotMatch((await run(XML)).sent, /1985|Glucose|dinner|route|bpm|Basal|0x28/);
  assert.doesNotMatch((await run(AUTO)).sent, /Headache|heart_rate|latitude|"qty":6\b/);
});

test("workouts carry their energy only if active energy is chosen", async () => {
  for (const file of [XML, AUTO]) {
    const { sent, kept } = await run(file, ["workouts"]);
    assert.ok(kept.workouts! > 0);
    assert.doesNotMatch(sent, /energy|cal"|kJ/i);
    assert.match((await run(file, ["workouts", "active_kcal"])).sent, /WorkoutStatistics|activeEnergyBurned/);
  }
});

test("times are read in each locale, as agentcli reads them", () => {
  for (const [text, want] of Object.entries<string>(JSON.parse(fixture("times.json")))) {
    assert.equal(instantOf(text), Date.parse(want), text);
    if (want) assert.equal(dayOf(text), want.slice(0, 10));
  }
});

test("the first night is whole, and the day before it stays private", async () => {
  const { sent } = await run(XML, ["sleep_hours"], "2024-03-02");
  assert.match(sent, /endDate="2024-03-01 23:45/);
  assert.doesNotMatch(sent, /03-01 14:00/);

  const stage = (start: string, end: string) => ({
    value: "Core",
    startDate: `2024-03-${start} -0800`,
    endDate: `2024-03-${end} -0800`,
  });
  const data = [
    stage("01 2:00:00\u202fPM", "01 3:00:00\u202fPM"),
    stage("01 9:00:00\u202fPM", "01 10:00:00\u202fPM"),
    stage("01 11:00:00\u202fPM", "01 11:30:00\u202fPM"),
    stage("02 12:30:00\u202fAM", "02 6:00:00\u202fAM"),
  ];
  const json = await run(
    JSON.stringify({ data: { metrics: [{ name: "sleep_analysis", data }] } }),
    ALL,
    "2024-03-02",
  );
  assert.deepEqual(
    JSON.parse(json.sent).data.metrics.flatMap((metric: { data: unknown[] }) => metric.data),
    data.slice(1).toReversed(),
  );
});

test("JSON keeps its points as written, whatever the order of its keys", async () => {
  assert.deepEqual(
    JSON.parse((await run(AUTO, ["steps"], "2024-03-02")).sent).data.metrics[0],
    JSON.parse(AUTO).data.metrics[0],
  );
  assert.deepEqual((await run(AUTO, ALL, "2024-03-03")).kept, {});
});

test("a record whose day cannot be read is withheld and counted", async () => {
  const { sent, undated } = await run(XML.replaceAll("2024-03-03", "03/03/2024"), ["steps"], "2024-03-02");
  assert.equal(undated, 2);
  assert.doesNotMatch(sent, /8642/);
});

test("the result is the same however the text is cut into pieces", () => {
  for (const [Filter, text] of [
    [AppleFilter, XML],
    [AutoFilter, AUTO.replace("Headache", String.raw`a\"}]\\`)],
  ] as const) {
    const inPieces = (size: number) => {
      const filter = new Filter(new Selector({ metrics: ALL, from: "2024-03-02" }));
      let out = "";
      for (let at = 0; at < text.length; at += size) out += filter.push(text.slice(at, at + size));
      return out + filter.end();
    };
    for (const size of [1, 2, 7, 100]) assert.equal(inPieces(size), inPieces(text.length));
  }
});

test("files as other tools save them give the same records", async () => {
  const { sent } = await run(XML);
  const cda = { name: "x/export_cda.xml", content: `<ClinicalDocument>${"<a/>".repeat(9000)}` };
  for (const content of [
    `\ufeff${XML.replaceAll("\n", "\r\n")}`,
    XML.replaceAll('="', " =\n'").replaceAll('"', "'"),
    makeZip([cda, { name: "__MACOSX/._export.xml", content: "\0" }, { name: "x/导出.xml", content: XML }]),
    makeZip([{ name: "export.xml", content: XML, zip64: true }]),
    makeZip([{ name: "export.xml", content: XML, stored: true }]),
  ]) {
    assert.equal((await run(content)).sent, sent);
  }
  assert.equal((await run(makeZip([{ name: "a.json", content: AUTO }]))).sent, (await run(AUTO)).sent);
});

test("a bad file names the cause", async () => {
  const zip = makeZip([{ name: "export.xml", content: XML }]);
  const cases: [BlobPart, RegExp][] = [
    ["", /empty/],
    ["Date,Steps", /not its CSV/],
    [Buffer.from(`\ufeff${XML}`, "utf16le"), /not UTF-8/],
    ["<html><body>", /not an Apple Health export/],
    ["<ClinicalDocument><a>", /export_cda/],
    ['{"name":"x"}', /not from Health Auto Export/],
    [XML.slice(0, 5000), /cut short/],
    [AUTO.slice(0, 500), /cut short/],
    [AUTO.replace('"count",', '"count"'), /JSON is damaged/],
    [XML + XML, /More follows/],
    [`<HealthData><${"a".repeat(2 << 20)}`, /longer than 1 MiB/],
    [zip.slice(0, 700), /cut short or damaged/],
    [makeZip([{ name: "a.txt", content: "" }]), /holds neither/],
    [makeZip([{ name: "export.xml", content: XML, crc: 1 }]), /damaged/],
    [makeZip([{ name: "export.xml", content: XML, size: 100 }]), /damaged|past the size/],
    [makeZip([{ name: "export.xml", content: "", size: 2 ** 30 }]), /more than 500 times/],
    [makeZip([{ name: "export.xml", content: "", size: 2 ** 36, zip64: true }]), /limit of 32 GiB/],
  ];
  for (const [content, cause] of cases) await assert.rejects(run(content), cause);
});

test("a result of several parts is gathered whole", async () => {
  const noise = randomBytes(300_000).toString("hex");
  const { gzip, sent } = await run(XML.replace("Pacer", noise));
  assert.ok(gzip.size > 2 * PART_SIZE);
  assert.ok(sent.includes(noise));
});

test("damaged JSON is accepted exactly when JSON.parse accepts it", () => {
  let seed = 7;
  const random = (below: number) => (seed = (seed * 48271) % 0x7fffffff) % below;
  const succeeds = (attempt: () => unknown) => {
    try {
      attempt();
      return true;
    } catch {
      return false;
    }
  };
  const compact = JSON.stringify(JSON.parse(AUTO));
  for (let i = 0; i < 2000; i++) {
    const at = 1 + random(compact.length);
    const text = compact.slice(0, at) + '{}[]",:\\ 1'.charAt(random(11)) + compact.slice(at + random(3));
    const walker = new JsonWalker({ enter: (path) => !path || random(4) > 0, leave() {}, value() {} });
    const walk = () => {
      walker.push(`[${text}]`);
      walker.end();
    };
    assert.equal(
      succeeds(walk),
      succeeds(() => JSON.parse(`[${text}]`)),
      text,
    );
  }
});

test("the days are counted back from today, on the phone's calendar", () => {
  assert.equal(firstDay(7, new Date(2024, 2, 2, 23, 59)), "2024-02-25");
  assert.equal(firstDay(1, new Date(2024, 2, 2, 0, 1)), "2024-03-02");
});
