// The audit log as files for other programs.
import type { LogEntry } from "../storage/schema.ts";

const VERSION = 1;
const COLUMNS = [
  "time",
  "kind",
  "outcome",
  "agent",
  "directives",
  "title",
  "detail",
  "agentId",
  "requestId",
  "result",
  "settled",
  "by",
] as const;

const inUtc = (time: number) => new Date(time).toISOString();

function exported(entry: LogEntry) {
  const { kind, outcome, directives, title, detail, agentId, requestId, result, by } = entry;
  const [time, agent] = [inUtc(entry.time), entry.agentName];
  const settled = entry.settledAt === undefined ? undefined : inUtc(entry.settledAt);
  return { time, kind, outcome, agent, directives, title, detail, agentId, requestId, result, settled, by };
}

export function toJson(entries: LogEntry[]): Blob {
  const text = JSON.stringify({ version: VERSION, entries: entries.map(exported) }, null, 1);
  return new Blob([text, "\n"], { type: "application/json" });
}

/** The byte-order mark tells spreadsheets that it is UTF-8. */
export function toCsv(entries: LogEntry[]): Blob {
  const rows = entries.map(exported).map((entry) => COLUMNS.map((column) => cell(entry[column])).join(","));
  return new Blob(["\ufeff", [COLUMNS.join(","), ...rows, ""].join("\r\n")], { type: "text/csv" });
}

/**
 * Where a spreadsheet could start a formula: at the start of a cell, and after a semicolon, tab or line
 * break, which one that expects another separator takes for the start of a cell.
 */
const FORMULA = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|[\p{Cf}"]|(?![\t\r\n])\p{Cc})*[=+\-@＝＋－＠])/gu;

function cell(value: string | string[] = ""): string {
  return `"${[value].flat().join("; ").replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}
