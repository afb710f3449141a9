import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { mustInstall } from "../onboarding/install.ts";
import { testKeyStorage } from "../onboarding/selftest.ts";
import { PasteOrScan } from "../settings/PasteOrScan.tsx";
import { Banner, Button, copyText, Field, Form, Group, navigate, Screen, Spinner } from "../ui/index.ts";
import { join } from "./join.ts";
import { joinLink } from "./link.ts";
import { agentPath } from "./parts.tsx";

/** Takes an invitation. It is spent only on a tap, so that a link's preview does not spend it. */
export function JoinScreen() {
  const [typed, setTyped] = useState(joinLink.value);
  const [waiting, setWaiting] = useState(false);
  const leaving = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => setTyped(joinLink.value), [joinLink.value]);
  useEffect(
    () => () => {
      leaving.abort();
      joinLink.value = "";
    },
    [],
  );

  async function submit() {
    await testKeyStorage();
    setWaiting(true);
    const id = await join(typed, leaving.signal).finally(() => setWaiting(false));
    navigate(agentPath(id), { replace: true });
  }
  const copy = typed && (
    <Button small icon="copy" onClick={() => copyText(typed)}>
      Copy the link
    </Button>
  );
  return (
    <Screen title="Join an agent" back="/">
      <p class="muted">With its owner’s invitation, this device can answer an agent’s requests too.</p>
      {mustInstall && (
        <Banner tone="warn" title="Add the app to your Home Screen first" action={copy}>
          Only there can it notify you, and an invitation works once. Copy the link, open the app there, and
          choose “I have an invitation”.
        </Banner>
      )}
      <Form onSubmit={submit}>
        <Group footer="The owner makes one under Devices, on the agent’s screen.">
          <Field
            label="Invitation"
            placeholder="https://…/#join=…"
            inputMode="url"
            value={typed}
            onInput={setTyped}
            verbatim
          />
        </Group>
        {waiting ? (
          <Spinner label="Waiting for the owner’s app, which must be open on the invitation" />
        ) : (
          <div class="stack">
            <Button kind="primary" submit>
              Join
            </Button>
            <PasteOrScan what="the invitation" onText={setTyped} />
          </div>
        )}
      </Form>
    </Screen>
  );
}
