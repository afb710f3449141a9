import { Banner, formatList } from "../ui/index.ts";
import { approvers, describeAwaited, type Tally } from "./tally.ts";

/** On a card that takes two people: who has approved, and who is awaited. */
export function Awaiting({ tally }: { tally?: Tally }) {
  if (!tally || tally.people < 2) return null;
  const approved = approvers(tally);
  return (
    <Banner icon="person" title="Two people must approve">
      {approved.length > 0 && `${formatList(approved)} approved. `}
      {describeAwaited(tally)}
    </Banner>
  );
}
