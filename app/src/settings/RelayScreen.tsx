import { useLayoutEffect, useMemo } from "preact/hooks";
import { setupLink } from "../onboarding/link.ts";
import { listAgents } from "../storage/agents.ts";
import { read } from "../storage/db.ts";
import { Banner, Group, Loaded, navigate, Row, Screen, toast, useLive } from "../ui/index.ts";
import { OtherRelays } from "./OtherRelays.tsx";
import { relaySetup } from "./relay.ts";
import { RelayForm } from "./RelayForm.tsx";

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
      <RelayForm title={live.value ? "Use another relay" : "Connect a relay"} onConnected={connected} />
    </Screen>
  );
}
