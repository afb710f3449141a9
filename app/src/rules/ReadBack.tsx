// The editor's answer to a sentence: what will be enforced, and what the app can offer where it did not understand.
import type { ComponentChildren } from "preact";
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { AgentText, Banner, Button, toast } from "../ui/index.ts";
import { wants } from "./abilities.ts";
import { within } from "./conditions.ts";
import { adopt, confirm, type Draft, isConfirmed, toSeveralRules } from "./draft.ts";
import { addRules, missingFrom, queueEdits } from "./edit.ts";
import { examplesOf } from "./examples.ts";
import { addedBy, editsFromSentence } from "./exceptions.ts";
import { untypedFault } from "./migrate.ts";
import { tellWaiting } from "./policy.ts";
import { blindSpots, joined, readBack } from "./readback.ts";
import { isMatched, type Rule, type Structure } from "./rule.ts";
import type { Allowance, Reading } from "./sentence/read.ts";
import { saysTheSame, type Standing, standingOf, stillAgreed } from "./standing.ts";
import { MARKS } from "./Strength.tsx";

interface Props {
  agent: Agent;
  /** The agent's rules. */
  rules: Rule[];
  /** The rule as it is stored, unless it is new. */
  before?: Rule;
  draft: Draft;
  structure: Structure;
  reading: Reading;
  setDraft(draft: Draft): void;
  /** Ends the editing, when an offer has done what the sentence wanted. */
  leave(said: string): void;
}

const quoted = (words: string[]) =>
  joined(
    words.map((word) => `“${word}”`),
    "and",
  );

const Lines = ({ lines }: { lines: (string | false | undefined)[] }) =>
  lines.map((line) => line && <p class="footnote">{line}</p>);

function Sentence({ structure, children }: { structure: Structure; children?: ComponentChildren }) {
  const { held, free } = examplesOf(structure);
  const example = (label: string, command?: string) =>
    command && (
      <div>
        <span class="footnote">{label}</span>
        <AgentText code text={command} />
      </div>
    );
  return (
    <div class="read-back">
      <p>
        <AgentText text={readBack(structure)} />
      </p>
      {example(structure.action ? "Denied, for example" : "Held, for example", held)}
      {example("Left alone by this rule", free)}
      {children}
    </div>
  );
}

function whyNot(standing: Standing, { agent, structure, reading }: Props): string | undefined {
  switch (standing) {
    case "unknown":
      return "This app does not know one of its effects, so nothing may hold it.";
    case "faulty":
      return untypedFault(structure);
    case "unreported":
      return `${agent.name} has not yet said whether its agentcli can do this.`;
    case "outdated":
      return `The agentcli on ${agent.name} cannot do this, so it may still happen. Update it there.`;
    case "unconfirmed":
      return reading.structure
        ? "That is not what the wording says."
        : "The app cannot tell whether that is what the wording means.";
  }
}

export function ReadBack(props: Props) {
  const { agent, draft, structure, reading, setDraft } = props;
  const confirmed = isConfirmed(draft, structure);
  const rule = {
    ...structure,
    id: draft.id,
    title: draft.title,
    description: "",
    category: "",
    enabled: draft.enabled,
  };
  const standing = standingOf(confirmed ? { ...rule, confirmed } : rule, agent.can);
  const { tone, label } = MARKS[standing];
  if (standing === "off") return <Banner tone="neutral" title="Off: the agent is not told of it" />;
  const settled = confirmed || saysTheSame(draft.title, structure);
  const unused = reading.unused.length > 0 && `Words that the app could not use: ${quoted(reading.unused)}.`;
  const stricter = agent.can && standing === "enforced" && !within(wants(structure), agent.can);
  const agree = (
    <Button small onClick={() => setDraft(confirm(draft))}>
      That is what I mean
    </Button>
  );
  return (
    <>
      {isMatched(structure) ? (
        <Banner
          tone={tone}
          icon={standing === "enforced" ? "shield" : undefined}
          title={label}
          action={!settled && agree}
        >
          <Sentence structure={structure}>
            <Lines
              lines={[
                whyNot(standing, props),
                unused,
                ...(settled ? reading.caveats : []),
                ...blindSpots(structure),
                stricter && `Until the agentcli on ${agent.name} is updated, it asks about more than this.`,
              ]}
            />
          </Sentence>
        </Banner>
      ) : (
        <Banner tone={tone} title={label}>
          <div class="read-back">
            <p>The agent is told this, but nothing stops it.</p>
            <Lines lines={[unused, ...(reading.offers.length > 0 ? [] : reading.caveats)]} />
          </div>
        </Banner>
      )}
      {!settled && <Offers {...props} />}
    </>
  );
}

function Offers(props: Props) {
  const { agent, rules, before, draft, reading, setDraft } = props;
  const [first, ...more] = reading.structure ? [reading.structure] : reading.offers;
  const [related] = missingFrom(rules, reading.related ? [reading.related] : []);
  async function addRelated(rule: Rule) {
    await write((tx) => addRules(tx, agent, [rule]));
    toast("Added");
  }
  return (
    <>
      {first && more.length === 0 && (
        <Banner
          title={reading.structure ? "The wording says this" : "The nearest that can be held"}
          action={
            <Button small onClick={() => setDraft(adopt(draft, first))}>
              {before ? "Change the rule and its description" : "Hold this"}
            </Button>
          }
        >
          <Sentence structure={first}>
            <Lines lines={reading.caveats} />
          </Sentence>
        </Banner>
      )}
      {more.length > 0 && <Several {...props} />}
      {reading.allowance && <Excepting {...props} allowance={reading.allowance} />}
      {related && (
        <Banner
          title="A template comes close"
          action={
            <Button small onClick={() => addRelated(related)}>
              Add that rule
            </Button>
          }
        >
          {related.title}
        </Banner>
      )}
    </>
  );
}

function Several({ agent, before, draft, reading: { offers, caveats }, leave }: Props) {
  async function save() {
    await write((tx) => addRules(tx, agent, toSeveralRules(draft.title, offers)));
    leave("Saved");
  }
  const action = !before && (
    <Button small onClick={save}>
      Save as {offers.length} rules
    </Button>
  );
  return (
    <Banner title={`This takes ${offers.length} rules`} action={action}>
      <div class="read-back">
        {offers.map((offer) => (
          <p>{readBack(offer)}</p>
        ))}
        <Lines lines={caveats} />
      </div>
    </Banner>
  );
}

function Excepting({ agent, rules, allowance, leave }: Props & { allowance: Allowance }) {
  const edits = editsFromSentence(allowance, rules);
  if (edits.length === 0) return <Banner title="No rule here needs that exception" />;
  return edits.map(([before, after]) => {
    async function add() {
      await write(async (tx) => {
        await queueEdits(tx, agent, [stillAgreed([before, after])]);
        await tellWaiting(tx, agent.id);
      });
      leave("Exception added");
    }
    const added = addedBy([before, after]);
    const action = (
      <Button small onClick={add}>
        Add the exception
      </Button>
    );
    return (
      <Banner key={before.id} title="This is an exception" action={action}>
        “{before.title}” can leave out {joined(added, "and")}.
      </Banner>
    );
  });
}
