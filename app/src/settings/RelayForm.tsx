import { useLayoutEffect, useState } from "preact/hooks";
import { setupLink } from "../onboarding/link.ts";
import { parseSetup } from "../protocol/setup.ts";
import { Actions, ask, Button, Field, Form, Group, Slot, Spinner } from "../ui/index.ts";
import { connectRelay } from "./relay.ts";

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
