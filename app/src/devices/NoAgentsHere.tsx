import { Button, Empty, NoAgents, useLive } from "../ui/index.ts";
import { JOIN_PATH } from "./link.ts";
import { isGuestOnly } from "./role.ts";

/** Offers to pair an agent or, on a device that has no relay to pair one on, to join one. */
export function NoAgentsHere() {
  const guestOnly = useLive(isGuestOnly);
  if (guestOnly.state === "loading") return null;
  if (!guestOnly.value) return <NoAgents />;
  const join = (
    <Button kind="primary" to={JOIN_PATH}>
      I have an invitation
    </Button>
  );
  return (
    <Empty icon="agent" title="No agents yet" action={join}>
      An agent’s owner can invite this device. For agents of your own, connect a relay in Settings.
    </Empty>
  );
}
