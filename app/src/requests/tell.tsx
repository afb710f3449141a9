import { toast, useLive } from "../ui/index.ts";
import { outcomeLabel, outcomeOf } from "./outcome.ts";
import { getRequest, type Key } from "./store.ts";

/** Shows a toast that follows an answer on its way. */
export function tellOutcome({ agentId, id }: Key) {
  toast(<Told key={`${agentId} ${id}`} agentId={agentId} id={id} />);
}

function Told(key: Key) {
  const request = useLive((tx) => getRequest(tx, key)).value;
  return <>{request && outcomeLabel(outcomeOf(request))}</>;
}
