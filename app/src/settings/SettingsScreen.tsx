import { useEffect, useState } from "preact/hooks";
import { isGuestOnly } from "../devices/role.ts";
import { featuresFor } from "../features/list.ts";
import { type Reach, reach } from "../notifications/subscription.ts";
import { applyUpdate, checkForUpdate, updateReady } from "../shell/update.ts";
import { Group, Row, Screen, Slot, toast, useLive } from "../ui/index.ts";
import { relaySetup } from "./relay.ts";

const NOTIFICATIONS = {
  on: "On",
  off: "Off",
  broken: "Stopped",
  blocked: "Blocked",
  unsupported: "Unavailable",
};

function summary({ state, otherRelay, unregistered }: Reach): string {
  return otherRelay.length + unregistered.length > 0 ? "Not for every agent" : NOTIFICATIONS[state];
}

async function check() {
  toast((await checkForUpdate()) ? "Downloading a new version…" : "The app is up to date");
}

export function SettingsScreen() {
  const guest = useLive(isGuestOnly).value;
  const rows = featuresFor({ guest }).flatMap((feature) => feature.settingsRow ?? []);
  const relay = useLive(relaySetup.get).value?.relay;
  const notifications = useLive(reach).value;
  const [persisted, setPersisted] = useState(true);
  useEffect(() => void navigator.storage?.persisted?.().then(setPersisted), []);
  const storage = persisted
    ? "Your keys, rules, vault and history are stored only on this phone."
    : "Your keys, rules, vault and history are stored only in this browser, which may clear them. Keep a backup.";
  return (
    <Screen title="Settings" back="/">
      <Group>
        <Row
          icon="bell"
          title="Notifications"
          value={notifications && summary(notifications)}
          to="/settings/notifications"
        />
        <Row icon="server" title="Relay" detail={relay && new URL(relay).host} to="/settings/relay" />
      </Group>
      <Group
        title="Your data"
        footer={guest ? "Your keys and history are stored only on this device." : storage}
      >
        {rows.map(({ path, label, icon, note }) => (
          <Row
            key={path}
            title={label}
            icon={icon}
            to={path}
            value={note && <Slot load={note} props={{}} />}
          />
        ))}
      </Group>
      <Group>
        {updateReady.value ? (
          <Row tone="accent" title="Update now" detail="A new version is ready." onClick={applyUpdate} />
        ) : (
          <Row tone="accent" title="Check for updates" onClick={check} />
        )}
      </Group>
    </Screen>
  );
}
