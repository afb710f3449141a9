import { useEffect, useState } from "preact/hooks";
import { distinctName } from "../agents/name.ts";
import { read } from "../storage/db.ts";
import { ask, Button, confirm, Field, Form, Group, toast } from "../ui/index.ts";
import { MAX_FIELDS } from "./checks.ts";
import { type Entry, readEntries, toEntries } from "./draft.ts";
import type { VaultKey } from "./key.ts";
import type { FieldSpec, Kind } from "./kinds.ts";
import {
  currentItem,
  deleteItem,
  type Item,
  listItems,
  MAX_NAME,
  openItem,
  saveItem,
  type StoredItem,
} from "./store.ts";
import { unlock } from "./unlock.tsx";

/** How long an opened item may be left, with the app off screen, before it closes. */
const AWAY_MS = 60_000;

const INPUT_MODES: Record<string, "numeric" | "tel" | "email"> = {
  digits: "numeric",
  tel: "tel",
  email: "email",
};
const PLACEHOLDERS: Record<string, string> = { expiry: "MM/YY", date: "YYYY-MM-DD" };

/** Has the owner add an item, and resolves to its id. `wanted` names the fields of a custom one. */
export function addItem(kind: Kind, wanted?: string[]) {
  return ask<string>(`New item: ${kind.label}`, (done) => <ItemForm {...{ kind, wanted, done }} />);
}

/** Verifies the owner, and shows an item to change or delete. */
export async function editItem(kind: Kind, shown: StoredItem) {
  const key = await unlock(`To open “${shown.name}”.`);
  if (!key) return;
  const stored = await currentItem(key, shown);
  // A damaged item opens empty, so that it can be typed again or deleted.
  const item = await openItem(key, stored).catch((error: Error): Item => {
    toast(error.message);
    return { id: stored.id, type: stored.type, name: stored.name, fields: {} };
  });
  await ask<string>(kind.label, (done) => <ItemForm kind={kind} opened={{ item, key }} done={done} />);
}

interface ItemFormProps {
  kind: Kind;
  wanted?: string[];
  opened?: { item: Item; key: VaultKey };
  done(id?: string): void;
}

function ItemForm({ kind, wanted, opened, done }: ItemFormProps) {
  const [name, setName] = useState(opened?.item.name ?? "");
  const [entries, setEntries] = useState(() => toEntries(kind, opened?.item, wanted));
  useEffect(() => opened && afterAbsence(done), []);
  const change = (index: number, edit: Partial<Entry>) =>
    setEntries((all) =>
      all.map((entry, i) =>
        i === index ? { ...entry, keyError: undefined, error: undefined, ...edit } : entry,
      ),
    );

  async function save() {
    const { values, labels, entries: checked } = readEntries(kind, entries);
    setEntries(checked);
    if (!values) return;
    const key = opened?.key ?? (await unlock("To save this item."));
    if (!key) return;
    const id = opened?.item.id ?? crypto.randomUUID();
    const taken = (await read(listItems)).filter((other) => other.id !== id).map((other) => other.name);
    const distinct = distinctName(name.trim() || kind.label, taken, MAX_NAME);
    await saveItem(key, { id, type: kind.type, name: distinct, fields: values, labels });
    done(id);
  }
  async function remove(item: Item) {
    const question = { title: `Delete “${item.name}”?`, text: "Only a backup can bring it back." };
    if (!(await confirm({ ...question, action: "Delete", danger: true }))) return;
    await deleteItem(item);
    done();
  }
  return (
    <Form onSubmit={save}>
      <Group footer="The name shows while the vault is locked, and in the history.">
        <Field
          label="Item name"
          placeholder={kind.label}
          maxLength={MAX_NAME}
          value={name}
          onInput={setName}
        />
      </Group>
      {kind.fields.length > 0 ? (
        <Group>
          {kind.fields.map((spec, i) => (
            <ValueField spec={spec} entry={entries[i]!} onInput={(typed) => change(i, { typed })} />
          ))}
        </Group>
      ) : (
        <>
          {entries.map((entry, i) => (
            <CustomField entry={entry} number={i + 1} onChange={(edit) => change(i, edit)} />
          ))}
          <Button
            icon="plus"
            disabled={entries.length >= MAX_FIELDS}
            onClick={() => setEntries([...entries, { key: "", typed: "" }])}
          >
            Add a field
          </Button>
        </>
      )}
      <Button kind="primary" submit>
        Save
      </Button>
      {opened && (
        <Button kind="danger" icon="trash" onClick={() => remove(opened.item)}>
          Delete item
        </Button>
      )}
    </Form>
  );
}

export function ValueField({
  spec,
  entry,
  onInput,
}: {
  spec: FieldSpec;
  entry: Entry;
  onInput(typed: string): void;
}) {
  return (
    <Field
      label={spec.label}
      verbatim
      rows={spec.input === "multiline" ? 3 : undefined}
      inputMode={INPUT_MODES[spec.input]}
      placeholder={PLACEHOLDERS[spec.check]}
      autoComplete={spec.check === "code" ? "one-time-code" : "off"}
      value={entry.typed}
      error={entry.error}
      onInput={onInput}
    />
  );
}

function CustomField({
  entry,
  number,
  onChange,
}: {
  entry: Entry;
  number: number;
  onChange(edit: Partial<Entry>): void;
}) {
  return (
    <Group footer={number === 1 && "A field with no value is left out."}>
      <Field
        label={`Field ${number}`}
        placeholder="API key"
        verbatim
        value={entry.key}
        error={entry.keyError}
        onInput={(key) => onChange({ key })}
      />
      <Field
        label={`Value ${number}`}
        rows={2}
        verbatim
        value={entry.typed}
        error={entry.error}
        onInput={(typed) => onChange({ typed })}
      />
    </Group>
  );
}

/** Calls `close` when the app comes back after AWAY_MS. A shorter trip may be to copy something. */
function afterAbsence(close: () => void): () => void {
  let left = Infinity;
  const look = () => {
    if (document.hidden) left = Date.now();
    else if (Date.now() - left > AWAY_MS) close();
  };
  document.addEventListener("visibilitychange", look);
  return () => document.removeEventListener("visibilitychange", look);
}
