// An item while it is being typed.
import { checkValues, cleanField, fieldName, ownLabel, type Values } from "./checks.ts";
import type { Kind } from "./kinds.ts";
import type { Item } from "./store.ts";

export interface Entry {
  /** Fixed by the type, or as the owner typed it. */
  key: string;
  typed: string;
  /** The field as it is stored, if it is. */
  saved?: { name: string; key: string; value: string };
  /** What is wrong with each, after an attempt to save. */
  keyError?: string;
  error?: string;
}

export type Contents = Pick<Item, "fields" | "labels">;

/** `wanted` names the fields of a new custom item. */
export function toEntries(kind: Kind, item: Contents = { fields: {} }, wanted: string[] = []): Entry[] {
  const named = [kind.fields.map(({ key }) => key), Object.keys(item.fields), wanted].find(
    (keys) => keys.length > 0,
  );
  const [values, labels] = [new Map(Object.entries(item.fields)), new Map(Object.entries(item.labels ?? {}))];
  return (named ?? [""]).map((name) => {
    const [key, value] = [labels.get(name) ?? name, values.get(name)];
    return value === undefined ? { key, typed: "" } : { key, typed: value, saved: { name, key, value } };
  });
}

/** Returns what to keep or, if there is nothing, the entries with their errors. Throws past the limits. */
export function readEntries(
  kind: Kind,
  entries: Entry[],
): { values?: Values; labels?: Values; entries: Entry[] } {
  const [values, labels] = [new Map<string, string>(), new Map<string, string>()];
  const savedNames = entries.map(({ saved }) => saved?.name);
  const checked = entries.map(({ key, typed, saved }, i): Entry => {
    const entry = { key, typed, ...(saved && { saved }) };
    const spec = kind.fields.find((field) => field.key === key);
    if (!spec && !key.trim() && !typed.trim()) return entry;
    let blame: "keyError" | "error" = "keyError";
    try {
      let place = i + 1;
      while (savedNames.includes(`field_${place}`) || values.has(`field_${place}`)) place++;
      const name = saved?.key === key ? saved.name : fieldName(key, place);
      if (values.has(name)) throw new Error("Another field has this name.");
      blame = "error";
      // What was right when it was saved stays, such as the date of a card that has expired since.
      const value =
        saved?.value === typed
          ? typed
          : cleanField(spec ?? { key, label: key, input: "text", check: "none" }, typed);
      if (!value) return entry;
      values.set(name, value);
      const label = ownLabel(key, name);
      if (label) labels.set(name, label);
      return entry;
    } catch (error) {
      return { ...entry, [blame]: (error as Error).message };
    }
  });
  if (checked.some(({ keyError, error }) => keyError ?? error)) return { entries: checked };
  checkValues(Object.fromEntries(values));
  return {
    values: Object.fromEntries(values),
    labels: labels.size > 0 ? Object.fromEntries(labels) : undefined,
    entries: checked,
  };
}
