import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { listAllAgents } from "../storage/agents.ts";
import { read } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  ask,
  Banner,
  Button,
  Empty,
  Footer,
  formatList,
  Loaded,
  Screen,
  toast,
  useLive,
} from "../ui/index.ts";
import {
  disableNotifications,
  enableNotifications,
  type NotificationState,
  reach,
  registerDevice,
  sendTestPush,
} from "./subscription.ts";

const WORDS: Record<NotificationState, [title: string, text: string]> = {
  off: [
    "Know when an agent is waiting",
    "Tap a notification to answer. The push service learns nothing of the request: this phone fetches and decrypts it.",
  ],
  on: ["Notifications are on", "If one is ever lost, the request is still here when you open the app."],
  broken: ["Notifications have stopped", "This phone has to subscribe to the relay again."],
  blocked: [
    "Notifications are blocked",
    "Allow them for this app in the system’s or the browser’s settings, then come back.",
  ],
  unsupported: [
    "No notifications in this browser",
    "On an iPhone they need iOS 16.4 and the app on the Home Screen. Requests still appear while the app is open.",
  ],
};

const TONES = { off: "accent", on: "good", broken: "bad", blocked: "warn", unsupported: "neutral" } as const;

async function test() {
  await sendTestPush();
  toast("Sent. It should arrive in a few seconds.");
}

export function NotificationsScreen() {
  return (
    <Screen title="Notifications" back="/settings">
      <Notifications />
    </Screen>
  );
}

/** The state of notifications, and what can be done about it. `more` adds buttons below, in place of turning off. */
export function Notifications({ more }: { more?(state: NotificationState): ComponentChildren }) {
  // What fails here shows in the state.
  useEffect(() => void registerDevice().catch(() => {}), []);
  return (
    <Loaded live={useLive(reach)}>
      {({ state, otherRelay, unregistered }) => (
        <>
          <Empty icon="bell" tone={TONES[state]} title={WORDS[state][0]}>
            {WORDS[state][1]}
          </Empty>
          <OtherRelays agents={otherRelay} />
          {unregistered.length > 0 && (
            <Banner
              tone="warn"
              title={`${names(unregistered)} cannot notify you yet`}
              action={
                <Button small onClick={registerDevice}>
                  Try again
                </Button>
              }
            >
              The relay has not been told where to send them.
            </Banner>
          )}
          <Footer>
            {(state === "off" || state === "broken") && (
              <Button kind="primary" onClick={() => enableNotifications()}>
                {state === "off" ? "Turn on notifications" : "Repair notifications"}
              </Button>
            )}
            {state === "on" && <Button onClick={test}>Send a test</Button>}
            {!more && (state === "on" || state === "broken") && (
              <Button kind="plain" onClick={disableNotifications}>
                Turn off notifications
              </Button>
            )}
            {more?.(state)}
          </Footer>
        </>
      )}
    </Loaded>
  );
}

const names = (agents: Agent[]) => formatList(agents.map(({ name }) => name));

function OtherRelays({ agents }: { agents: Agent[] }) {
  return [...new Set(agents.map(({ relay }) => relay))].map((relay) => (
    <Banner
      key={relay}
      tone="warn"
      title={`${names(agents.filter((agent) => agent.relay === relay))} cannot notify you`}
      action={
        <Button small onClick={() => switchTo(relay)}>
          Use {new URL(relay).host} instead
        </Button>
      }
    >
      A browser takes notifications from one relay. Requests from the others appear while the app is open.
    </Banner>
  ));
}

async function switchTo(relay: string) {
  const silenced = (await read(listAllAgents)).filter(
    (agent) => agent.state === "paired" && agent.relay !== relay,
  );
  // The subscription is made straight from the sheet's tap, as iOS requires.
  await ask("Switch relay?", (done) => (
    <>
      <p class="muted">
        {silenced.length > 0 ? `${names(silenced)} will not be able to notify you.` : "No agent goes silent."}
      </p>
      <Button kind="primary" onClick={() => enableNotifications(relay).then(() => done())}>
        Switch
      </Button>
    </>
  ));
}
