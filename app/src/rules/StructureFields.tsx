// The editor's fields for what the gate acts on.
import { useState } from "preact/hooks";
import { Button, Field, Group, Row, Segmented, Toggle } from "../ui/index.ts";
import { type List, LISTS } from "./conditions.ts";
import { applies, type Form, listFault, type Side, tryStructure, withTypedLists } from "./draft.ts";
import { effects, isKnownEffect } from "./effects.ts";
import { switchesOf } from "./rule.ts";

interface Props {
  form: Form;
  setForm(form: Form): void;
}

const ACTIONS = [
  { value: "ask", label: "Ask me first" },
  { value: "never", label: "Never" },
] as const;

const EXAMPLES: Record<List, string> = {
  paths: "~/Documents, .env, *.log",
  branches: "main, release/*",
  hosts: "db.example.com",
  recipients: "ann@example.com, @example.com, #general",
};

const toggled = (all: string[], id: string, on: boolean) => [
  ...all.filter((x) => x !== id),
  ...(on ? [id] : []),
];

export function StructureFields({ form, setForm }: Props) {
  const untyped = form.effects.length > 0 && form.untyped.only.length + form.untyped.except.length > 0;
  const typed = !untyped && LISTS.some((kind) => applies(form, kind));
  const matched = form.effects.length > 0 || form.triggers.trim() !== "";
  const structure = tryStructure(form);
  const switches = structure instanceof Error ? [] : switchesOf(structure);
  return (
    <>
      {matched && (
        <Segmented
          label="What happens"
          value={form.action}
          options={ACTIONS}
          onChange={(action) => setForm({ ...form, action })}
        />
      )}
      <Matching form={form} setForm={setForm} />
      {matched && form.action === "ask" && (
        <Group>
          <Toggle
            label="Two people must approve"
            detail="Hidden commands then take two as well. With one person, such calls are denied"
            checked={form.twoPeople}
            onChange={(twoPeople) => setForm({ ...form, twoPeople })}
          />
        </Group>
      )}
      {untyped && <UntypedLists form={form} setForm={setForm} />}
      {typed && (
        <Group title="Only for" footer="One to a line. With nothing here, the rule is about all of them.">
          <Lists side="only" form={form} setForm={setForm} />
        </Group>
      )}
      {(typed || switches.length > 0) && (
        <Group title="Exceptions">
          {switches.map(({ id, frees, detail }) => (
            <Toggle
              key={id}
              label={`Allow ${frees}`}
              detail={detail}
              checked={form.free.includes(id)}
              onChange={(on) => setForm({ ...form, free: toggled(form.free, id, on) })}
            />
          ))}
          {typed && <Lists side="except" form={form} setForm={setForm} />}
        </Group>
      )}
    </>
  );
}

function Matching({ form, setForm }: Props) {
  const [all, showAll] = useState(false);
  const unknown = form.effects.filter((id) => !isKnownEffect(id));
  const listed = [
    ...effects.filter(({ id }) => all || form.effects.includes(id)),
    ...unknown.map((id) => ({ id, label: id, detail: "This app does not know it" })),
  ];
  function tick(id: string, on: boolean) {
    showAll(true);
    setForm({ ...form, effects: toggled(form.effects, id, on) });
  }
  return (
    <Group title="Hold a tool call for">
      {listed.map(({ id, label, detail }) => (
        <Toggle
          key={id}
          tick
          label={label}
          detail={detail}
          checked={form.effects.includes(id)}
          onChange={(on) => tick(id, on)}
        />
      ))}
      {!all && <Row tone="accent" title="Choose effects…" onClick={() => showAll(true)} />}
      <Field
        label="Trigger words"
        verbatim
        placeholder="terraform apply, git rebase"
        hint="Matched in tool names and in commands that run. Exceptions do not apply to them."
        value={form.triggers}
        onInput={(triggers) => setForm({ ...form, triggers })}
      />
    </Group>
  );
}

function Lists({ side, form, setForm }: Props & { side: Side }) {
  const word = side === "only" ? "Only" : "Except";
  const set = (change: Partial<Form[Side]>) => setForm({ ...form, [side]: { ...form[side], ...change } });
  return (
    <>
      {LISTS.filter((kind) => applies(form, kind)).map((kind) => (
        <Field
          key={kind}
          label={`${word} these ${kind}`}
          rows={1}
          verbatim
          placeholder={EXAMPLES[kind]}
          error={listFault(form, side, kind)}
          value={form[side][kind]}
          onInput={(typed) => set({ [kind]: typed })}
        />
      ))}
      {applies(form, "outsideProject") && (side === "only" || form.except.outsideProject) && (
        <Toggle
          label={side === "only" ? "Anything outside the project" : "Except outside the project"}
          detail="Temporary files do not count"
          checked={form[side].outsideProject}
          onChange={(outsideProject) => set({ outsideProject })}
        />
      )}
    </>
  );
}

/** They keep their meaning, which is not quite that of typed lists, until the owner converts them. */
function UntypedLists({ form, setForm }: Props) {
  const { only, except } = form.untyped;
  return (
    <Group title="Lists from an earlier version" padded>
      {only.length > 0 && <p class="rule-line">Only for: {only.join(", ")}</p>}
      {except.length > 0 && <p class="rule-line">Except: {except.join(", ")}</p>}
      <p class="footnote">
        They work as they did. Convert them to edit them, then check what the rule holds.
      </p>
      <Button small onClick={() => setForm(withTypedLists(form))}>
        Convert the lists
      </Button>
    </Group>
  );
}
