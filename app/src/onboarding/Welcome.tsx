import { useState } from "preact/hooks";
import { JOIN_PATH } from "../devices/link.ts";
import { relaySetup } from "../settings/relay.ts";
import { RelayForm } from "../settings/RelayForm.tsx";
import { Button, copyText, Icon, Instructions, Screen, useLive } from "../ui/index.ts";
import { mustInstall } from "./install.ts";
import { setupLink } from "./link.ts";
import { testKeyStorage } from "./selftest.ts";

export function Welcome({ next, onRestore }: { next(): Promise<void>; onRestore(): void }) {
  const [installing, setInstalling] = useState(mustInstall);
  const connected = useLive(relaySetup.get).value;
  return (
    <div class="welcome">
      <Screen title="Agent Constitution">
        <p class="muted">Your agents ask before they act. You answer here, encrypted end to end.</p>
        {installing ? (
          <Install skip={() => setInstalling(false)} />
        ) : (
          <>
            <RelayForm before={testKeyStorage} onConnected={next} />
            {connected && <Button onClick={next}>Keep {new URL(connected.relay).host}</Button>}
            <Button kind="plain" small icon="archive" onClick={onRestore}>
              Restore a backup
            </Button>
            <Button kind="plain" small icon="person" to={JOIN_PATH}>
              I have an invitation
            </Button>
          </>
        )}
      </Screen>
    </div>
  );
}

function Install({ skip }: { skip(): void }) {
  return (
    <>
      <section class="group">
        <h2>Add it to your Home Screen first</h2>
        <Instructions
          steps={[
            setupLink.value && (
              <Button small icon="copy" onClick={() => copyText(setupLink.value)}>
                Copy the setup string
              </Button>
            ),
            <>
              Tap <Icon name="share" /> <strong>Share</strong> in the browser.
            </>,
            <>
              Choose <strong>Add to Home Screen</strong>.
            </>,
            "Open it there, and paste or scan the setup string.",
          ]}
        />
        <p class="group-footer">
          Only there can it notify you, and nothing set up in the browser carries over.
        </p>
      </section>
      <Button kind="plain" small onClick={skip}>
        Use it here, without notifications
      </Button>
    </>
  );
}
