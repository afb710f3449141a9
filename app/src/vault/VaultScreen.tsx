import {
  ask,
  Banner,
  Button,
  confirm,
  Empty,
  Group,
  IconButton,
  Loaded,
  Row,
  Screen,
  toast,
  useLive,
} from "../ui/index.ts";
import { addItem, editItem } from "./ItemSheet.tsx";
import { type Kind, kinds } from "./kinds.ts";
import { getLock, type Lock } from "./lock.ts";
import { NotVerified } from "./passkey.ts";
import { eraseVault, fieldLabel, listItems, needsBackup, shownNames, type StoredItem } from "./store.ts";
import { chooseLock, unlock } from "./unlock.tsx";

export function VaultScreen() {
  const live = useLive(async (tx) => ({
    lock: await getLock(tx),
    items: await listItems(tx),
    unsaved: await needsBackup(tx),
  }));
  return (
    <Screen title="Vault" actions={<IconButton icon="plus" label="Add to the vault" onClick={add} />}>
      <Loaded live={live}>
        {({ lock, items, unsaved }) => (
          <>
            {unsaved && <BackupReminder />}
            {items.length === 0 && <NoItems />}
            {kinds.map((kind) => (
              <Items key={kind.type} kind={kind} items={items.filter(({ type }) => type === kind.type)} />
            ))}
            <LockGroup lock={lock} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function BackupReminder() {
  return (
    <Banner
      tone="warn"
      icon="archive"
      title="Not backed up since it changed"
      action={
        <Button small to="/backup">
          Back up now
        </Button>
      }
    >
      If this phone is lost, so is whatever is in no backup.
    </Banner>
  );
}

function NoItems() {
  const action = (
    <Button kind="primary" onClick={add}>
      Add an item
    </Button>
  );
  return (
    <Empty icon="lock" title="The vault is empty" action={action}>
      Keep cards, addresses and keys here, and out of the chat. An agent gets one only when you release it.
    </Empty>
  );
}

function Items({ kind, items }: { kind: Kind; items: StoredItem[] }) {
  if (items.length === 0) return null;
  const names = shownNames(items);
  return (
    <Group title={kind.label}>
      {items.map((item) => (
        <Row
          key={item.id}
          icon={kind.icon}
          title={names.get(item.id)}
          detail={item.keys.map((key) => fieldLabel(item, key)).join(", ")}
          onClick={() => editItem(kind, item)}
        />
      ))}
    </Group>
  );
}

function LockGroup({ lock }: { lock?: Lock }) {
  if (!lock) {
    return (
      <Group
        title="Lock"
        footer="A passkey locks the vault, and guards against anyone else making a grant or weakening a rule."
      >
        <Row title="Set up the lock" tone="accent" onClick={chooseLock} />
      </Group>
    );
  }
  return (
    <Group
      title="Lock"
      footer={lock.passkey && "The passkey is also needed to make a grant or weaken a rule."}
    >
      <Row title="Locked with" value={lock.passphrase ? "A passphrase" : "A passkey"} />
      <Row title="Change the lock" tone="accent" onClick={changeLock} />
      <Row title="Erase the vault" tone="bad" onClick={erase} />
    </Group>
  );
}

async function add() {
  const kind = await ask<Kind>("Add to the vault", (done) => (
    <Group footer="A one-time code is typed when an agent asks for it, and never kept.">
      {kinds
        .filter(({ stored }) => stored)
        .map((one) => (
          <Row icon={one.icon} title={one.label} onClick={() => done(one)} />
        ))}
    </Group>
  ));
  if (kind) await addItem(kind);
}

async function changeLock() {
  const old = await unlock("To change the lock.");
  if (old && (await chooseLock(old))) toast("The lock is changed");
}

async function erase() {
  const text = "Every item and the lock will be gone. Only a backup can bring the items back.";
  if (!(await confirm({ title: "Erase the vault?", text, action: "Erase", danger: true }))) return;
  await eraseVault().catch((error) => {
    throw error instanceof NotVerified
      ? new Error("Not verified. If the passkey is lost, remove every agent first.")
      : error;
  });
}
