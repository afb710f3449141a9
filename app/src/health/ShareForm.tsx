import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isConnected } from "../storage/agents.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Banner,
  Button,
  errorText,
  Field,
  FilePicker,
  Footer,
  Group,
  Instructions,
  Progress,
  Prose,
  Row,
  Select,
  Tally,
  Toggle,
} from "../ui/index.ts";
import metrics from "./metrics.json" with { type: "json" };
import { type Choice, failure, reading, shareFile } from "./reading.ts";

const PERIODS = [
  ...[7, 14, 30, 90, 365].map((days) => ({ value: String(days), label: `Last ${days} days` })),
  { value: "0", label: "All days" },
];
const GROUPS = [...new Set(metrics.map(({ group }) => group))];
const EVERYTHING = metrics.map(({ key }) => key);

interface Props {
  agent: Agent;
  last?: Choice;
  /** Shown until a file is picked. */
  children: ComponentChildren;
}

/** Leads from picking a file, through choosing what to share of it, to reading it. */
export function ShareForm({ agent, last, children }: Props) {
  const [file, setFile] = useState<File>();
  const [choice, setChoice] = useState(last ?? { metrics: EVERYTHING, days: 30 });
  function pick(picked?: File) {
    failure.value = "";
    setFile(picked);
  }
  async function start(picked: File) {
    failure.value = "";
    try {
      if (await shareFile(agent, picked, choice)) setFile(undefined);
    } catch (error) {
      failure.value = errorText(error);
    }
  }

  if (!isConnected(agent))
    return <Banner tone="warn" title="This agent is no longer paired. Pair it again to share." />;
  if (reading.value) {
    return (
      <Group
        title="Reading the export"
        padded
        footer="A large export takes a minute or two. Keep the app open."
      >
        <Progress label="Reading the export" value={reading.value.progress} />
        <Button onClick={reading.value.cancel}>Cancel</Button>
      </Group>
    );
  }
  return (
    <>
      {failure.value && <Banner tone="bad" title={failure.value} />}
      {file ? (
        <>
          <Group>
            <Row
              icon="file"
              title={file.name}
              value={
                <Button small onClick={() => pick()}>
                  Change
                </Button>
              }
            />
            <Select
              label="Days"
              value={String(choice.days)}
              options={PERIODS}
              onChange={(days) => setChoice({ ...choice, days: Number(days) })}
            />
          </Group>
          <MetricList
            chosen={choice.metrics}
            onChange={(chosen) => setChoice({ ...choice, metrics: chosen })}
          />
          <p class="group-footer">
            Only what is ticked leaves this phone, encrypted for {agent.name}. Workouts include their energy
            only with Active energy.
          </p>
          <Footer>
            {" "}
            <Button kind="primary" disabled={choice.metrics.length === 0} onClick={() => start(file)}>
              Share with {agent.name}
            </Button>
          </Footer>
        </>
      ) : (
        <>
          {children}
          <Source onPick={pick} />
        </>
      )}
    </>
  );
}

function MetricList({ chosen, onChange }: { chosen: string[]; onChange(chosen: string[]): void }) {
  const all = chosen.length === EVERYTHING.length;
  const toggle = (key: string, on: boolean) =>
    onChange(EVERYTHING.filter((k) => (k === key ? on : chosen.includes(k))));
  return (
    <>
      <Tally picked={chosen.length} of={EVERYTHING.length}>
        <Button kind="plain" small onClick={() => onChange(all ? [] : EVERYTHING)}>
          {all ? "Tick none" : "Tick all"}
        </Button>
      </Tally>
      {GROUPS.map((title) => (
        <Group key={title} title={title}>
          {metrics
            .filter(({ group }) => group === title)
            .map(({ key, label }) => (
              <Toggle
                key={key}
                tick
                label={label}
                checked={chosen.includes(key)}
                onChange={(on) => toggle(key, on)}
              />
            ))}
        </Group>
      ))}
    </>
  );
}

const EXPORTING = [
  "In the Health app, tap your picture.",
  "Tap Export All Health Data, and save it to Files.",
  "Pick it here, and choose what to share.",
];

function Source({ onPick }: { onPick(file: File): void }) {
  const [pasted, setPasted] = useState<string>();
  return (
    <>
      <section class="group">
        <h2>Share from Apple Health</h2>
        <Instructions steps={EXPORTING} />
        <p class="group-footer">A web app cannot read Apple Health, so it starts from an export.</p>
      </section>
      <FilePicker kind="primary" label="Pick an export" accept=".zip,.xml,.json" onPick={onPick} />
      <Group
        title="From Health Auto Export"
        footer={
          <Prose text="Pick its JSON file above, or paste it. For a daily sync, have it save to a synced folder, and run `agentcli health watch` on that." />
        }
      >
        {pasted === undefined ? (
          <Row tone="accent" title="Paste JSON" onClick={() => setPasted("")} />
        ) : (
          <Field label="Health Auto Export's JSON" rows={6} verbatim value={pasted} onInput={setPasted} />
        )}
      </Group>
      {pasted !== undefined && (
        <Button disabled={!pasted.trim()} onClick={() => onPick(new File([pasted], "Pasted JSON"))}>
          Continue
        </Button>
      )}
    </>
  );
}
