import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { mustInstall } from "../onboarding/install.ts";
import { testKeyStorage } from "../onboarding/selftest.ts";
import { ask, Banner, Button, Field, Form, Group, navigate, Screen, Slot, Spinner } from "../ui/index.ts";
import { join } from "./join.ts";
import { joinLink } from "./link.ts";
import { agentPath } from "./parts.tsx";

const loadScanner = async () => (await import("../settings/Scanner.tsx")).Scanner;

/** Takes an invitation. It is spent only on a tap, so that a link's preview does not spend it. */
export function JoinScreen() {
  const [typed, setTyped] = useState(joinLink.value);
  const [waiting, setWaiting] = useState(false);
  const leaving = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => setTyped(joinLink.value), [joinLink.value]);
  useEffect(() => () => leaving.abort(), []);

  async function submit() {
    await testKeyStorage();
    setWaiting(true);
    const id = await join(typed, leaving.signal).finally(() => setWaiting(false));
    joinLink.value = "";
    navigate(agentPath(id), { replace: true });
  }
  async function scan() {
    const text = await ask<string>("Scan the invitation", (done) => (
      <Slot load={loadScanner} props={{ done }}>
        <Spinner />
      </Slot>
    ));
    if (text) setTyped(text);
  }
  return (
    <Screen title="Join an agent" back="/">
      <p class="muted">With its owner’s invitation, this device can answer an agent’s requests too.</p>
      {mustInstall && (
        <Banner tone="warn" title="Add the app to your Home Screen first">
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
            <Button icon="scan" onClick={scan}>
              Scan code
            </Button>
          </div>
        )}
      </Form>
    </Screen>
  );
}
