import type { Agent } from "../storage/schema.ts";
import { Banner, Button, useLive, useNow } from "../ui/index.ts";
import { getInvitation } from "./invite.ts";
import { agentPath } from "./parts.tsx";

/** Leads back to an invitation that was left, since only its screen serves the other device. */
export function OpenInvitation({ agent }: { agent: Agent }) {
  const invitation = useLive((tx) => getInvitation(tx, agent.id), [agent.id]).value;
  const now = useNow(10_000);
  if (!invitation || (!invitation.candidate && invitation.endsAt <= now)) return null;
  const back = (
    <Button small to={`${agentPath(agent.id)}/devices/add`}>
      Continue
    </Button>
  );
  return invitation.candidate ? (
    <Banner icon="person" title={`A device waits to be admitted to ${agent.name}`} action={back} />
  ) : (
    <Banner icon="person" title={`An invitation to ${agent.name} is open`} action={back}>
      The other device can join only while you show it.
    </Banner>
  );
}
