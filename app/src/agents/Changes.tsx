import { Badge, Group, Row } from "../ui/index.ts";
import type { Change } from "./settings.ts";

/** What is about to happen to an agent's rules and switches. */
export function Changes({ changes }: { changes: Change[] }) {
  return (
    <Group>
      <ChangeRows changes={changes} />
    </Group>
  );
}

export function ChangeRows({ changes }: { changes: Change[] }) {
  if (changes.length === 0) return <Row title="Its rules and switches stay as they are" />;
  return changes.map(({ title, what }) => (
    <Row title={title} value={<Badge tone={what === "Added" ? "accent" : "warn"}>{what}</Badge>} />
  ));
}
