import { useMemo, useState } from "preact/hooks";
import type { RouteProps } from "../features/feature.ts";
import { getAgent } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Banner,
  Button,
  chosenAgent,
  confirm,
  Empty,
  Field,
  Footer,
  Form,
  goBack,
  Group,
  Loaded,
  Row,
  Screen,
  Select,
  toast,
  Toggle,
  useLeaveGuard,
  useLive,
} from "../ui/index.ts";
import { categories } from "./catalog.ts";
import { type Draft, formOf, startDraft, toRule, tryStructure, wordsOf } from "./draft.ts";
import { deleteRule, saveRule } from "./edit.ts";
import { listRules } from "./policy.ts";
import { ReadBack } from "./ReadBack.tsx";
import type { Rule } from "./rule.ts";
import { readSentence } from "./sentence/read.ts";
import { StructureFields } from "./StructureFields.tsx";

/** Writes a new rule, or edits the one with that id. With `enforce` it starts from what the wording says. */
export function RuleScreen({ params: { agent: agentId = "", id, enforce } }: RouteProps) {
  const live = useLive(
    async (tx) => ({ agent: await getAgent(tx, agentId), rules: await listRules(tx, agentId) }),
    [agentId, id],
  );
  return (
    <Screen title={id ? "Edit rule" : "New rule"} back="/rules">
      <Loaded live={live}>
        {({ agent, rules }) => {
          const stored = rules.find((rule) => rule.id === id);
          if (!agent || (id && !stored)) return <Empty icon="rules" title="This rule was deleted" />;
          return (
            <Editor
              key={`${agent.id} ${id}`}
              agent={agent}
              rules={rules}
              stored={stored}
              enforce={Boolean(enforce)}
            />
          );
        }}
      </Loaded>
    </Screen>
  );
}

const CATEGORIES = [
  ...categories.map(({ id, label }) => ({ value: id, label })),
  { value: "", label: "Other" },
];

function Editor({
  agent,
  rules,
  stored,
  enforce,
}: {
  agent: Agent;
  rules: Rule[];
  stored?: Rule;
  enforce: boolean;
}) {
  const [before] = useState(stored);
  const [first] = useState(() => startDraft(before, enforce));
  const [draft, setDraft] = useState(first);
  const set = (change: Partial<Draft>) => setDraft((old) => ({ ...old, ...change }));
  const release = useLeaveGuard(JSON.stringify(draft) !== JSON.stringify(first));
  const reading = useMemo(() => readSentence(draft.title), [draft.title]);
  const form = formOf(draft);
  const structure = tryStructure(form);
  const { description, category } = wordsOf(draft, structure instanceof Error ? undefined : structure);
  const staleDescription =
    draft.title !== first.title && draft.description !== undefined && draft.description === first.description;

  function leave(said: string) {
    toast(said);
    chosenAgent.value = agent.id;
    release();
    goBack("/rules");
  }
  async function save() {
    const after = toRule(draft);
    await write((tx) => saveRule(tx, agent, before, after));
    leave("Saved");
  }
  async function remove() {
    const text = `${agent.name} will no longer be held to it.`;
    if (!(await confirm({ title: "Delete this rule?", text, action: "Delete", danger: true }))) return;
    await write((tx) => deleteRule(tx, agent, draft.id));
    leave("Deleted");
  }
  return (
    <Form onSubmit={save}>
      <Group>
        <Field
          label="Rule"
          rows={2}
          placeholder="Never read .env"
          value={draft.title}
          onInput={(title) => set({ title })}
        />
        {before && (
          <Toggle label="Rule is on" checked={draft.enabled} onChange={(enabled) => set({ enabled })} />
        )}
      </Group>
      {structure instanceof Error ? (
        <Banner tone="warn" title="This cannot be saved yet">
          {structure.message}
        </Banner>
      ) : (
        draft.title.trim() && (
          <ReadBack {...{ agent, rules, before, draft, structure, reading, setDraft, leave }} />
        )
      )}
      <StructureFields form={form} setForm={(changed) => set({ form: changed })} />
      <Group title="What the agent reads">
        <Field
          label="Description"
          rows={4}
          value={description}
          onInput={(typed) => set({ description: typed })}
        />
        {staleDescription && (
          <Row
            tone="accent"
            title="Rewrite it for the new wording"
            onClick={() => set({ description: undefined })}
          />
        )}
        <Select
          label="Category"
          value={category}
          options={CATEGORIES}
          onChange={(chosen) => set({ category: chosen })}
        />
      </Group>
      {before && (
        <Button kind="danger" onClick={remove}>
          Delete rule
        </Button>
      )}
      <Footer>
        <Button kind="primary" submit>
          Save rule
        </Button>
      </Footer>
    </Form>
  );
}
