import { outcomeLabel } from "../requests/outcome.ts";
import { OutcomeBadge } from "../requests/OutcomeBadge.tsx";
import type { LogEntry } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";
import { AgentText, ask, formatDateTime, Row } from "../ui/index.ts";

export function EntryRow({ entry }: { entry: LogEntry }) {
  const time = new Date(entry.time).toLocaleTimeString(undefined, { timeStyle: "short" });
  const detail = (
    <span class="inline">
      <OutcomeBadge of={entry} />
      <span>{[excerpt(entry.agentName, 40), time].filter(Boolean).join(" · ")}</span>
    </span>
  );
  const open = () => ask(outcomeLabel(entry), () => <Details entry={entry} />);
  return <Row title={excerpt(entry.title, 80)} detail={detail} onClick={open} />;
}

function Details({ entry }: { entry: LogEntry }) {
  const facts = [
    ["When", formatDateTime(entry.time)],
    ["Settled", entry.settledAt ? formatDateTime(entry.settledAt) : ""],
    ["Agent", entry.agentName],
    ["Rule", entry.directives.join(", ")],
  ] as const;
  return (
    <div class="stack">
      <p>
        <AgentText text={entry.title} />
      </p>
      {entry.detail && <AgentText text={entry.detail} code />}
      <dl class="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <AgentText text={value} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
