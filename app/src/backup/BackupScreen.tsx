import { useState } from "preact/hooks";
import { read, write } from "../storage/db.ts";
import { Button, Empty, Field, Form, Group, Screen, Segmented, Toggle } from "../ui/index.ts";
import { type Saved, saveFile } from "../ui/save.tsx";
import { checkNewPassphrase } from "../vault/passphrase.ts";
import { getRevision, listItems, markBackedUp } from "../vault/store.ts";
import { unlock } from "../vault/unlock.tsx";
import { gather } from "./contents.ts";
import { sealBackup } from "./file.ts";
import { Restore } from "./Restore.tsx";

const MODES = [
  { value: "make", label: "Back up" },
  { value: "restore", label: "Restore" },
];

export function BackupScreen() {
  const [mode, setMode] = useState("make");
  return (
    <Screen title="Backup" back="/settings">
      <Segmented label="Back up or restore" value={mode} options={MODES} onChange={setMode} />
      {mode === "make" ? <Make /> : <Restore />}
    </Screen>
  );
}

function Make() {
  const [passphrase, setPassphrase] = useState("");
  const [repeated, setRepeated] = useState("");
  const [withLog, setWithLog] = useState(true);
  const [withVault, setWithVault] = useState(true);
  const [saved, setSaved] = useState<Saved>();
  async function save() {
    checkNewPassphrase(passphrase, repeated);
    const [items, revision] = await read((tx) => Promise.all([listItems(tx), getRevision(tx)]));
    const opens = withVault && items.length > 0;
    const key = opens ? await unlock("To put your vault in a backup.") : undefined;
    if (opens && !key) return;
    const file = await sealBackup(await gather(key, withLog), passphrase);
    const how = await saveFile("agent-constitution-backup", "json", file);
    if (how && opens) await write((tx) => markBackedUp(tx, revision));
    setSaved(how);
  }
  if (saved) {
    return (
      <Empty
        tone="good"
        icon="check"
        title={saved === "shared" ? "The backup was shared" : "The backup is ready"}
      >
        {saved === "downloaded" && "Check that it is in your downloads. "}
        Keep the file somewhere other than this phone, and the passphrase apart from it.
      </Empty>
    );
  }
  return (
    <Form onSubmit={save}>
      <Group footer="One encrypted file with each agent’s rules and switches. Nobody can open it without the passphrase, and a lost one cannot be reset.">
        <Field
          label="New backup passphrase"
          type="password"
          autoComplete="new-password"
          value={passphrase}
          onInput={setPassphrase}
        />
        <Field
          label="The same again"
          type="password"
          autoComplete="new-password"
          value={repeated}
          onInput={setRepeated}
        />
        <Toggle label="Include the vault" checked={withVault} onChange={setWithVault} />
        <Toggle label="Include the history" checked={withLog} onChange={setWithLog} />
      </Group>
      <Button kind="primary" icon="download" submit>
        Save backup
      </Button>
    </Form>
  );
}
