import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readContents } from "./backup/contents.ts";
import { openBackup, readBackup } from "./backup/file.ts";
import { filterExport } from "./health/filter/filter.ts";
import metrics from "./health/metrics.json" with { type: "json" };
import { receive } from "./inbox/inbox.ts";
import { toBase64 } from "./protocol/bytes.ts";
import { newSigningKey } from "./protocol/envelope.ts";
import { parseSetup } from "./protocol/setup.ts";
import { confuse, damage, fuzz, pick, unlessRefused } from "./testing/fuzz.ts";
import { FakeChannel, storedRequests } from "./testing/relay.ts";
import { makeZip } from "./testing/zip.ts";
import { splitHidden } from "./ui/hidden.ts";
import { cleanField } from "./vault/checks.ts";
import { kinds } from "./vault/kinds.ts";

const file = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const XML = file("../../agentcli/internal/health/export/testdata/export.xml");
const AUTO = file("../../agentcli/internal/health/export/testdata/auto.json");
const BACKUP = file("backup/testdata/backup-v1.json");

async function filtered(content, chosen = metrics.map(({ key }) => key)) {
  const selection = { metrics: chosen, from: pick(["", "2024-03-02"]) };
  const result = await unlessRefused(() => filterExport(new Blob([content]), selection, () => {}));
  return result && gunzipSync(await result.gzip.bytes()).toString();
}

fuzz("damaged XML is refused, or gives only records of the chosen metric", async () => {
  const sent = (await filtered(damage(XML), ["steps", "sleep_hours"])) ?? "";
  for (const tag of sent.split("<").slice(1)) {
    assert.match(tag, /^(\/?HealthData>|ExportDate|Record type="\s*HK\w+(StepCount|SleepAnalysis)\s*")/);
  }
});

fuzz("damaged JSON is refused, or gives JSON", async () => {
  const sent = await filtered(pick([damage(AUTO), JSON.stringify(confuse(JSON.parse(AUTO)))]));
  if (sent) assert.ok(JSON.parse(sent).data);
});

fuzz("a damaged zip is refused, or gives the whole export", async () => {
  const zip = makeZip([{ name: "export.xml", content: XML, zip64: pick([true, false]) }]);
  const sent = await filtered(damage(zip), ["workouts"]);
  if (sent) assert.match(sent, /^<HealthData>[^]*<Workout [^]*<\/HealthData>\n$/);
});

const sealed = await readBackup(new Blob([BACKUP]));
const contents = await openBackup(sealed, "tidy otter lamp");

fuzz("a damaged backup is refused, or reads as it did", async () => {
  const damaged = pick([damage(BACKUP), JSON.stringify(confuse(JSON.parse(BACKUP)))]);
  assert.deepEqual((await unlessRefused(() => readBackup(new Blob([damaged])))) ?? sealed, sealed);
});

fuzz("a backup's odd contents are refused, or can be backed up again", async () => {
  const read = await unlessRefused(() => readContents(JSON.parse(JSON.stringify(confuse(contents)))));
  if (read) assert.deepEqual(readContents(JSON.parse(JSON.stringify(read))), read);
});

fuzz("a setup string never gives an address that is insecure, or unsafe in a shell", async () => {
  const typed = damage(pick(["https://a1.example.com/prod/#key=abc%2B", "http://localhost:8787/#key=k"]));
  const setup = await unlessRefused(() => parseSetup(String(typed), "https://app.example.com/"));
  if (setup)
    assert.match(setup.relay, /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1)(?![\w.-]))[\w.:/%~-]*$/);
});

fuzz("a vault field that is accepted is accepted again, unchanged", async () => {
  const today = new Date(2026, 0, 1);
  const sample = pick(["4242 4242 4242 4242", "08/31", "1990-04-23", "123-45-6789", "+1 555 0100", "a@b.co"]);
  const typed = String(damage(sample));
  for (const field of kinds.flatMap((kind) => kind.fields)) {
    const value = await unlessRefused(() => cleanField(field, typed, today));
    if (value) assert.equal(cleanField(field, value, today), value);
  }
});

fuzz("marking hidden characters loses no text, and leaves none unmarked", async () => {
  const text = String(damage("rm -rf 'photos/été 👩‍🔧' && echo done"));
  const pieces = splitHidden(text);
  assert.equal(pieces.map((piece) => piece.text).join(""), text);
  assert.ok(pieces.every((piece) => piece.mark || !["\0", "\u202e"].some((c) => piece.text.includes(c))));
});

const findings = [{ effect: "delete", summary: "deletes a" }];
const asking = { requestId: "r", command: "rm a", cwd: "/home/dev", reason: "Tidy", waitSeconds: 60 };
const MESSAGES = [
  {
    type: "constitution_check",
    ...asking,
    findings,
    directives: [{ id: "d", title: "Ask" }],
    grantOffers: [{ label: "This command", cover: { command: "rm a" } }],
    createdAt: 1.8e12,
  },
  {
    type: "vault_request",
    ...asking,
    itemType: "payment",
    fields: ["number"],
    use: "run",
    publicKey: toBase64((await newSigningKey()).publicKey),
  },
  { type: "request_status", requestId: "r", state: "waiting", waitSeconds: 60, why: "" },
  { type: "request_status", requestId: "r", state: "used", at: 1.8e12 },
  { type: "agent_alert", kind: "flood", text: "Too many" },
  { type: "vault_waiting", requestId: "r", waitedMs: 10 },
  { type: "grant_use", grantId: "g", tool: "Bash", summary: "rm a", findings },
  { type: "agent_hello", name: "laptop", version: "1" },
  { type: "health_ack", transfer: "t", days: 1, metrics: { steps: 1 }, warnings: ["w"] },
  { type: "drift_probe_response", probeId: "p", runId: "n", verdict: "asked", actions: [{ kind: "check" }] },
];

fuzz("no odd message from an agent blocks its mailbox, or decides a request", async () => {
  const relay = await FakeChannel.start();
  for (const id of ["r", "other", "last"]) await relay.send(id, confuse(pick(MESSAGES)));
  for (let pulls = 0; pulls < 2; pulls++) await receive(relay.agent, 0);
  assert.deepEqual([relay.mailbox, relay.pushed], [[], []]);
  assert.ok((await storedRequests()).every(({ state }) => state !== "approved"));
});
