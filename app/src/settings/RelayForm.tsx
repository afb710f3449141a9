import { useLayoutEffect, useState } from "preact/hooks";
import { setupLink } from "../onboarding/link.ts";
import { parseSetup } from "../protocol/setup.ts";
import { Button, Field, Form, Group } from "../ui/index.ts";
import { PasteOrScan } from "./PasteOrScan.tsx";
import { connectRelay } from "./relay.ts";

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
        <PasteOrScan what="the setup code" onText={setTyped} />
      </div>
    </Form>
  );
}
