import { write } from "../storage/db.ts";
import { Button, confirm, formatCount, Group, Row, useLive } from "../ui/index.ts";
import { forgetFormer, listFormer, type Profile } from "./profile.ts";

/** The agents that were removed or restored, and wait to be paired again. */
export function FormerAgents() {
  const profiles = useLive(listFormer).value ?? [];
  if (profiles.length === 0) return null;
  return (
    <Group title="Not paired" footer="Pair one again, and it can carry on with its name, rules and history.">
      {profiles.map((profile) => (
        <Row
          key={profile.id}
          title={profile.name}
          detail={formatCount(profile.directives.length, "rule")}
          value={
            <Button small onClick={() => forget(profile)}>
              Forget
            </Button>
          }
        />
      ))}
    </Group>
  );
}

async function forget(profile: Profile) {
  const question = { title: `Forget ${profile.name}?`, text: "Its rules are deleted. Its history is kept." };
  if (await confirm({ ...question, action: "Forget", danger: true }))
    await write((tx) => forgetFormer(tx, profile));
}
