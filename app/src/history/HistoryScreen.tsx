import { useState } from "preact/hooks";
import type { RouteProps } from "../features/feature.ts";
import type { LogEntry } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import {
  ask,
  Button,
  Empty,
  Group,
  IconButton,
  Loaded,
  Screen,
  Search,
  Select,
  Spinner,
  useLive,
} from "../ui/index.ts";
import { saveFile } from "../ui/save.tsx";
import { EntryRow } from "./EntryRow.tsx";
import { toCsv, toJson } from "./export.ts";
import { type Filter, listChoices, search } from "./search.ts";
import { useSearch } from "./useSearch.ts";

const PAGE = 50;

export function HistoryScreen({ params }: RouteProps) {
  const [filter, setFilter] = useState<Filter>({ agent: params.agent });
  const [shown, setShown] = useState(PAGE);
  const [filtering, setFiltering] = useState(Boolean(params.agent));
  // One more than is shown tells whether there are more.
  const [found, busy] = useSearch(filter, shown + 1);
  const narrowed = Object.values(filter).some(Boolean);
  function change(part: Filter) {
    setFilter({ ...filter, ...part });
    setShown(PAGE);
  }
  function toggleFilters() {
    setFiltering(!filtering);
    setFilter({ text: filter.text });
  }

  const actions = (
    <>
      <IconButton
        icon={filtering ? "close" : "filter"}
        label={filtering ? "Remove the filters" : "Filter by agent, rule or outcome"}
        onClick={toggleFilters}
      />
      <IconButton icon="share" label="Export" onClick={() => offerExport(filter, narrowed)} />
    </>
  );
  return (
    <Screen title="History" back="/" actions={actions}>
      <Search value={filter.text ?? ""} onInput={(text) => change({ text })} />
      {filtering && (
        <Group>
          <Filters filter={filter} change={change} />
        </Group>
      )}
      {busy && found.value?.length === 0 ? (
        <Spinner label="Searching…" />
      ) : (
        <Loaded live={found}>
          {(entries) =>
            entries.length === 0 ? (
              <Nothing narrowed={narrowed} />
            ) : (
              <Days entries={entries.slice(0, shown)} />
            )
          }
        </Loaded>
      )}
      {(found.value?.length ?? 0) > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>Show older</Button>
      )}
    </Screen>
  );
}

function Filters({ filter, change }: { filter: Filter; change(part: Filter): void }) {
  const choices = useLive(listChoices).value;
  const labels = [
    ["agent", "Agent"],
    ["directive", "Rule"],
    ["outcome", "Outcome"],
    ["result", "Your answer"],
  ] as const;
  return labels.map(([facet, name]) => (
    <Select
      key={facet}
      label={name}
      value={filter[facet] ?? ""}
      options={[
        { value: "", label: "Any" },
        ...(choices?.[facet] ?? []).map(({ value, label }) => ({ value, label: excerpt(label, 60) })),
      ]}
      onChange={(value) => change({ [facet]: value })}
    />
  ));
}

function Nothing({ narrowed }: { narrowed: boolean }) {
  return narrowed ? (
    <Empty icon="search" tone="neutral" title="Nothing matches">
      Try fewer words or filters.
    </Empty>
  ) : (
    <Empty icon="clock" title="Nothing has happened yet">
      Every request, answer, grant, release, rule change and alert is recorded here.
    </Empty>
  );
}

function Days({ entries }: { entries: LogEntry[] }) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
  const days = new Map<string, LogEntry[]>();
  for (const entry of entries) {
    const day = format.format(entry.time);
    days.set(day, [...(days.get(day) ?? []), entry]);
  }
  return [...days].map(([day, ofDay]) => (
    <Group key={day} title={day}>
      {ofDay.map((entry) => (
        <EntryRow key={entry.seq} entry={entry} />
      ))}
    </Group>
  ));
}

function offerExport(filter: Filter, narrowed: boolean) {
  return ask("Export the history", (done) => {
    const save = (extension: string, encode: (entries: LogEntry[]) => Blob) => async () => {
      const file = encode(await search(filter, Infinity));
      if (await saveFile("agent-constitution-history", extension, file)) done();
    };
    return (
      <div class="stack">
        <p>
          {narrowed
            ? "Only what matches your search and filters is exported."
            : "The whole history is exported."}{" "}
          The file is not encrypted.
        </p>
        <Button onClick={save("csv", toCsv)}>CSV, for spreadsheets</Button>
        <Button onClick={save("json", toJson)}>JSON, for programs</Button>
      </div>
    );
  });
}
