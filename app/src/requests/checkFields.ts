// Lays a tool's parameters out as fields, for the approval card.

const MAX_FIELDS = 40;
const MAX_DEPTH = 4;

/** Who something goes to, and then what it is called, come before the rest. */
const FIRST = [/^(to|recipients?|toRecipients|channel|target)\b/i, /^cc/i, /^bcc/i, /^(subject|title)$/i];

const rank = (name: string) => {
  const at = FIRST.findIndex((form) => form.test(name));
  return at < 0 ? FIRST.length : at;
};

type Field = [name: string, value: string];

function flatten(name: string, value: unknown, depth: number): Field[] {
  if (typeof value === "string" && value) return [[name, value]];
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (members.length === 0 || depth >= MAX_DEPTH) return [[name, JSON.stringify(value)]];
  const nameOf = (key: string) => (Array.isArray(value) ? `${name} ${Number(key) + 1}` : `${name} › ${key}`);
  const single = Array.isArray(value) && members.length === 1;
  return members.flatMap(([key, member]) => flatten(single ? name : nameOf(key), member, depth + 1));
}

/** JSON as it would be written again, so that two texts of the same value compare equal. */
const tidy = (json: string) =>
  json.replaceAll(/"(?:[^"\\]+|\\.)*"|\s+/g, (token) =>
    token[0] === '"' ? JSON.stringify(JSON.parse(token)) : "",
  );

/**
 * Returns every value in a JSON object, each with its name. Returns undefined where the owner would then not see
 * what the tool gets, as with a repeated key or a number too long to keep its digits.
 */
export function fieldsOf(json: string): Field[] | undefined {
  try {
    const value: unknown = JSON.parse(json);
    if (!json.trimStart().startsWith("{") || JSON.stringify(value) !== tidy(json)) return;
    const all = Object.entries(value as object).flatMap(([name, member]) => flatten(name, member, 1));
    if (all.length > 0 && all.length <= MAX_FIELDS) return all.toSorted(([a], [b]) => rank(a) - rank(b));
  } catch {
    // It is not JSON, or is nested too deeply to write again.
  }
}
