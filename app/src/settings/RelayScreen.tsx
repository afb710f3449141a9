import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { setupLink } from "../onboarding/link.ts";
import { parseSetup } from "../protocol/setup.ts";
import { listAgents } from "../storage/agents.ts";
import { read } from "../storage/db.ts";
import {
  Actions,
  ask,
  Banner,
  Button,
  Field,
  Form,
  Group,
  Loaded,
  navigate,
  Row,
  Screen,
  Slot,
  Spinner,
  toast,
  useLive,
} from "../ui/index.ts";
import { OtherRelays } from "./OtherRelays.tsx";
import { connectRelay, relaySetup } from "./relay.ts";

const loadScanner = async () => (await import("./Scanner.tsx")).Scanner;

interface RelayFormProps {
  title?: string;
  /** Runs once the setup string has been read, before anything is stored. */
  before?(): Promise<void>;
  onConnected(): unknown;
}

/** Takes a setup string from the link that opened the app, the keyboard or the camera. */
export function RelayForm({ title, before, onConnected }: RelayFormProps) {
  const [typed, setTyped] = useState(setupLink.value);
  useLayoutEffect(() => setTyped(setupLink.value), [setupLink.value]);

  async function connect() {
    const setup = parseSetup(typed, location.href);
    await before?.();
    await connectRelay(setup);
    await onConnected();
    setupLink.value = "";
    setTyped("");
  }
  async function paste() {
    try {
      setTyped(await navigator.clipboard.readText());
    } catch (cause) {
      throw new Error("The clipboard could not be read. Hold the field, and choose Paste.", { cause });
    }
  }
  async function scan() {
    const text = await ask<string>("Scan the setup code", (done) => (
      <Slot load={loadScanner} props={{ done }}>
        <Spinner />
      </Slot>
    ));
    if (text) setTyped(text);
  }
  return (
    <Form onSubmit={connect}>
      <Group
        title={title}
        footer="Your relay printed this when you started or deployed it. It holds the relay’s address and key."
      >
        <Field
          label="Setup string"
          placeholder="https://…/#key=…"
          inputMode="url"
          value={typed}
          onInput={setTyped}
          verbatim
        />
      </Group>
      <div class="stack">
        <Button kind="primary" submit>
          Connect
        </Button>
        <Actions>
          <Button icon="copy" onClick={paste}>
            Paste
          </Button>
          <Button icon="scan" onClick={scan}>
            Scan code
          </Button>
        </Actions>
      </div>
    </Form>
  );
}

/** It stays on this screen if agents are on another relay, since that may be the one that moved. */
async function connected() {
  toast("Connected");
  const [setup, agents] = await read((tx) => Promise.all([relaySetup.get(tx), listAgents(tx)]));
  const elsewhere = agents.some(({ state, relay }) => state === "paired" && relay !== setup?.relay);
  if (!elsewhere) navigate("/", { replace: true });
}

export function RelayScreen() {
  const live = useLive(relaySetup.get);
  // Following the relay's link once more just opens the app.
  const known = useMemo(
    () => live.value && setupLink.value === `${live.value.relay}/#key=${live.value.key}`,
    [live.state, setupLink.value],
  );
  useLayoutEffect(() => {
    if (!known) return;
    setupLink.value = "";
    navigate("/", { replace: true });
  }, [known]);
  return (
    <Screen title="Relay" back="/settings">
      <Loaded live={live}>
        {(setup) => (
          <Group footer="New pairings use this relay. An agent that is already paired keeps its own.">
            <Row icon="server" title="Connected to" detail={setup?.relay ?? "No relay"} />
          </Group>
        )}
      </Loaded>
      {live.value && <OtherRelays current={live.value.relay} />}
      {setupLink.value && (
        <Banner tone="warn" title="A link brought this setup string">
          Connect only if it came from your own relay.
        </Banner>
      )}
      <RelayForm title="Use another relay" onConnected={connected} />
    </Screen>
  );
}
