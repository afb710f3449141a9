// Shows what a restore will do, and lets the owner choose where the backup and the phone differ.
import { useState } from "preact/hooks";
import { ChangeRows } from "../agents/Changes.tsx";
import { changes, isSame, SWITCHES } from "../agents/settings.ts";
import { Badge, Button, Form, formatCount, formatDateTime, Group, Row, Select } from "../ui/index.ts";
import type { VaultKey } from "../vault/key.ts";
import { unlock } from "../vault/unlock.tsx";
import { itemsToAdd, restore } from "./apply.ts";
import type { Contents } from "./contents.ts";
import { type AgentChoice, type AgentPlan, type ItemPlan, type Keep, settingsAfter } from "./plan.ts";

export interface Opened {
  contents: Contents;
  agents: AgentPlan[];
  items: ItemPlan[];
  /** Present if the vault had to be opened to compare. */
  key?: VaultKey;
}

const KEEP: { value: Keep; label: string }[] = [
  { value: "both", label: "Both" },
  { value: "backup", label: "The backup’s" },
  { value: "phone", label: "This phone’s" },
];

const FATES = { new: "Added", same: "Already here", beside: "Added beside yours" };

export function Review({ opened, onDone }: { opened: Opened; onDone(): void }) {
  const { contents, agents, items } = opened;
  const [choices, setChoices] = useState(agents.map(({ suggested }) => suggested));
  async function apply() {
    const adds = itemsToAdd(items).length > 0;
    const key = opened.key ?? (adds ? await unlock("To restore your vault.") : undefined);
    if (adds && !key) return;
    await restore(contents, { agents: choices, items }, key);
    onDone();
  }
  return (
    <Form onSubmit={apply}>
      <Group
        title={`Made ${formatDateTime(contents.createdAt)}`}
        footer="Nothing in this phone’s vault or history is replaced."
      >
        <Row title="Rules" value={contents.agents.flatMap(({ directives }) => directives).length} />
        <Row title="Vault items" value={items.length} />
        <Row title="History entries" value={contents.log.length.toLocaleString()} />
      </Group>
      {agents.map((plan, i) => (
        <AgentReview
          plan={plan}
          choice={choices[i]!}
          onChoose={(choice) => setChoices(choices.with(i, choice))}
        />
      ))}
      {items.length > 0 && (
        <Group title="Vault">
          {items.map(({ item, fate }) => (
            <Row
              title={item.name}
              value={<Badge tone={fate === "same" ? "neutral" : "accent"}>{FATES[fate]}</Badge>}
            />
          ))}
        </Group>
      )}
      <Button kind="primary" submit>
        Restore this backup
      </Button>
    </Form>
  );
}

interface AgentReviewProps {
  plan: AgentPlan;
  choice: AgentChoice;
  onChoose(choice: AgentChoice): void;
}

function AgentReview({ plan: { saved, known, candidates, safest }, choice, onChoose }: AgentReviewProps) {
  const here = known ?? candidates.find(({ id }) => id === choice.hereId);
  const takesOver = here && !known && `${here.name} gets the name and history of ${saved.name}.`;
  const waits = !here && "When you pair it again, it can carry on with these.";
  const switches = saved.switches?.map((name) => SWITCHES[name].label).join(", ");
  return (
    <Group title={saved.name} footer={takesOver || waits}>
      {candidates.length > 0 && (
        <Select
          label="On this phone"
          value={choice.hereId}
          options={[
            { value: "", label: "Not paired yet" },
            ...candidates.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          onChange={(hereId) => onChoose({ hereId, keep: safest[hereId] ?? "backup" })}
        />
      )}
      {here && !isSame(here, saved) && (
        <Select
          label="Rules to keep"
          value={choice.keep}
          options={KEEP}
          onChange={(keep) => onChoose({ ...choice, keep })}
        />
      )}
      {here ? (
        <ChangeRows changes={changes(here, settingsAfter(here, saved, choice.keep))} />
      ) : (
        <Row title="Kept for later" detail={switches} value={formatCount(saved.directives.length, "rule")} />
      )}
    </Group>
  );
}
