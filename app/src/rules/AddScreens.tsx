// The screens that pick ready-made rules: at the first run, from the templates, and from an agent.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { RouteProps } from "../features/feature.ts";
import { getAgent } from "../storage/agents.ts";
import { type ReadTx, type Tx, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  AgentText,
  Button,
  chosenAgent,
  Empty,
  Footer,
  formatCount,
  goBack,
  Group,
  Loaded,
  Screen,
  Tally,
  toast,
  Toggle,
  useLive,
} from "../ui/index.ts";
import { byCategory, starterSets, templates } from "./catalog.ts";
import { addRules, missingFrom } from "./edit.ts";
import { acceptOffer, dropOffer, getOffer } from "./offer.ts";
import { listRules } from "./policy.ts";
import type { Rule } from "./rule.ts";
import { listOthers, starter } from "./saved.ts";
import { Holds } from "./Strength.tsx";

type Groups = [label: string, rules: Rule[]][];

interface PickerProps {
  groups: Groups;
  /** The ids that are ticked at first. */
  first?: string[];
  /** Offers the starter sets, each of which ticks its rules together. */
  sets?: boolean;
  /** Shows all that each rule holds and says, for rules that an agent wrote. */
  whole?: boolean;
  action(picked: Rule[]): string;
  onDone(picked: Rule[]): Promise<void>;
  children?: ComponentChildren;
}

function Picker({ groups, first = [], sets, whole, action, onDone, children }: PickerProps) {
  const all = groups.flatMap(([label, rules]) => rules.map((rule) => ({ rule, key: `${label} ${rule.id}` })));
  const keysOf = (ids: string[]) => all.filter(({ rule }) => ids.includes(rule.id)).map(({ key }) => key);
  const [keys, setKeys] = useState(keysOf(first));
  const picked = all.filter(({ key }) => keys.includes(key)).map(({ rule }) => rule);
  const everything = picked.length === all.length;
  const pick = (some: string[], on: boolean) =>
    setKeys((old) => [...old.filter((key) => !some.includes(key)), ...(on ? some : [])]);
  const chosenSets = starterSets.filter((set) => set.templates.every((rule) => picked.includes(rule)));
  function pickSet(set: (typeof starterSets)[number], on: boolean) {
    const shared = on ? [] : chosenSets.filter((other) => other !== set).flatMap((other) => other.templates);
    pick(keysOf(set.templates.filter((rule) => !shared.includes(rule)).map(({ id }) => id)), on);
  }
  return (
    <>
      {sets && (
        <Group title="What does your agent do?">
          {starterSets.map((set) => (
            <Toggle
              key={set.id}
              tick
              label={set.label}
              detail={set.detail}
              checked={chosenSets.includes(set)}
              onChange={(on) => pickSet(set, on)}
            />
          ))}
        </Group>
      )}
      <Tally picked={picked.length} of={all.length}>
        <Button kind="plain" small onClick={() => setKeys(everything ? [] : all.map(({ key }) => key))}>
          {everything ? "Select none" : "Select all"}
        </Button>
      </Tally>
      {groups.map(([label, rules]) => (
        <Group title={label}>
          {rules.map((rule) => (
            <Toggle
              key={rule.id}
              tick
              label={whole ? <AgentText text={rule.title} /> : rule.title}
              detail={
                <>
                  <Holds rule={rule} whole={whole} />
                  {whole && <Description rule={rule} />}
                </>
              }
              checked={keys.includes(`${label} ${rule.id}`)}
              onChange={(on) => pick([`${label} ${rule.id}`], on)}
            />
          ))}
        </Group>
      ))}
      {children}
      <Footer>
        <Button kind="primary" onClick={() => onDone(picked)}>
          {action(picked)}
        </Button>
      </Footer>
    </>
  );
}

/** The agent will read it as the owner's word, so the owner sees any that is not a template's. */
function Description({ rule: { description } }: { rule: Rule }) {
  if (!description || templates.some((template) => template.description === description)) return null;
  return (
    <span class="rule-line">
      The agent reads: <AgentText text={description} />
    </span>
  );
}

export function StarterScreen({ next }: { next(): void }) {
  const live = useLive(async (tx) => (await starter.get(tx)) ?? starterSets[0]!.templates);
  async function save(picked: Rule[]) {
    await write((tx) => starter.put(tx, picked));
    next();
  }
  return (
    <Screen title="Choose your rules">
      <p class="muted">
        Each agent that you pair starts with these. You can change them and write your own later.
      </p>
      <Loaded live={live}>
        {(first) => (
          <Picker
            sets
            groups={byCategory(templates)}
            first={first.map(({ id }) => id)}
            action={() => "Continue"}
            onDone={save}
          />
        )}
      </Loaded>
    </Screen>
  );
}

/** Does something to an agent's rules, and goes back to them. */
async function finish(agentId: string, said: string, change: (tx: Tx, agent: Agent) => Promise<void>) {
  await write(async (tx) => {
    const agent = await getAgent(tx, agentId);
    if (!agent) throw new Error("This agent was removed.");
    await change(tx, agent);
  });
  toast(said);
  chosenAgent.value = agentId;
  goBack("/rules");
}

function some(picked: Rule[]): Rule[] {
  if (picked.length === 0) throw new Error("Tick the rules to add.");
  return picked;
}

export function OfferScreen({ params: { agent: agentId = "" } }: RouteProps) {
  const live = useLive((tx) => getOffer(tx, agentId), [agentId]);
  const move = (picked: Rule[]) =>
    finish(agentId, "Moved", (tx, agent) => acceptOffer(tx, agent, some(picked)));
  const keep = () => finish(agentId, "Left in the file", (tx) => dropOffer(tx, agentId));
  return (
    <Screen title="Move rules here" back="/rules">
      <Loaded live={live}>
        {(offer) =>
          offer ? (
            <Picker
              whole
              groups={[["From the agent’s rules file", offer.rules]]}
              first={offer.rules.map(({ id }) => id)}
              action={({ length }) => `Move ${formatCount(length, "rule")}`}
              onDone={move}
            >
              <p class="footnote">
                Those that you move leave the file. The rest stay in force there
                {offer.unread > 0 && `, with ${offer.unread} that this app could not read`}.
              </p>
              <Button kind="plain" onClick={keep}>
                Leave them all in the file
              </Button>
            </Picker>
          ) : (
            <Empty icon="check" title="Nothing is on offer" />
          )
        }
      </Loaded>
    </Screen>
  );
}

/** Offers what an agent lacks of the rules that `source` finds. */
function AddScreen(props: { title: string; agentId: string; source(tx: ReadTx): Promise<Groups> }) {
  const { title, agentId, source } = props;
  const live = useLive(
    async (tx) => {
      const present = await listRules(tx, agentId);
      const groups: Groups = (await source(tx)).map(([label, all]) => [label, missingFrom(present, all)]);
      return groups.filter(([, rules]) => rules.length > 0);
    },
    [agentId],
  );
  const add = (picked: Rule[]) => finish(agentId, "Added", (tx, agent) => addRules(tx, agent, some(picked)));
  const action = ({ length }: Rule[]) => (length > 0 ? `Add ${formatCount(length, "rule")}` : "Add rules");
  return (
    <Screen title={title} back="/rules">
      <Loaded live={live}>
        {(groups) =>
          groups.length > 0 ? (
            <Picker groups={groups} action={action} onDone={add} />
          ) : (
            <Empty icon="check" title="This agent has them all" />
          )
        }
      </Loaded>
    </Screen>
  );
}

export function TemplatesScreen({ params: { agent = "" } }: RouteProps) {
  return <AddScreen title="Templates" agentId={agent} source={async () => byCategory(templates)} />;
}

export function CopyScreen({ params: { agent = "" } }: RouteProps) {
  const source = async (tx: ReadTx): Promise<Groups> =>
    (await listOthers(tx, agent)).map(({ name, directives }) => [`From ${name}`, directives]);
  return <AddScreen title="Copy rules" agentId={agent} source={source} />;
}
