// Offers the owner of older rules the exceptions that a new template starts with. None is ever switched on for them.
import { write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import { Banner, Button } from "../ui/index.ts";
import { noteSwitchesShown, queueEdits } from "./edit.ts";
import { SWITCHES } from "./effects.ts";
import { type Edit, switchesOnOffer } from "./exceptions.ts";
import { type Policy, tellWaiting } from "./policy.ts";
import { joined } from "./readback.ts";
import { stillAgreed } from "./standing.ts";

export function SwitchOffers({ agent, policy }: { agent: Agent; policy: Policy }) {
  const accept = (edits: Edit[]) =>
    write(async (tx) => {
      await queueEdits(tx, agent, edits.map(stillAgreed));
      await tellWaiting(tx, agent.id);
    });
  const decline = (edits: Edit[]) =>
    write((tx) =>
      noteSwitchesShown(
        tx,
        agent,
        edits.map(([{ id }]) => id),
      ),
    );
  return switchesOnOffer(agent, policy).map(({ id, edits }) => {
    const { frees, detail } = SWITCHES.find((one) => one.id === id)!;
    const actions = (
      <>
        <Button small onClick={() => accept(edits)}>
          Allow these
        </Button>
        <Button small kind="plain" onClick={() => decline(edits)}>
          Keep asking
        </Button>
      </>
    );
    return (
      <Banner key={id} title={`Stop asking about ${frees}?`} action={actions}>
        {detail}. It would be an exception to{" "}
        {joined(
          edits.map(([{ title }]) => `“${title}”`),
          "and",
        )}
        .
      </Banner>
    );
  });
}
