import { useState } from "preact/hooks";
import { listFormer } from "../agents/profile.ts";
import { read } from "../storage/db.ts";
import {
  Banner,
  Button,
  Empty,
  errorText,
  Field,
  FilePicker,
  Form,
  formatList,
  Group,
  Row,
  useLive,
} from "../ui/index.ts";
import { listItems } from "../vault/store.ts";
import { unlock } from "../vault/unlock.tsx";
import { readContents } from "./contents.ts";
import { openBackup, readBackup, type Sealed } from "./file.ts";
import { planAgents, planItems } from "./plan.ts";
import { type Opened, Review } from "./Review.tsx";

interface Picked {
  name: string;
  sealed: Sealed;
}

/** Picks a file, opens it, and restores it only after showing what that will do. `onContinue` is the first run's. */
export function Restore({ onContinue }: { onContinue?(): void }) {
  const [file, setFile] = useState<Picked>();
  const [opened, setOpened] = useState<Opened>();
  const [done, setDone] = useState(false);
  if (done) return <Done onContinue={onContinue} />;
  if (!file) return <Pick onPick={setFile} />;
  function pickAnother() {
    setOpened(undefined);
    setFile(undefined);
  }
  return (
    <>
      <Group>
        <Row icon="file" title={file.name} />
        <Row tone="accent" title="Choose another file" onClick={pickAnother} />
      </Group>
      {opened ? (
        <Review opened={opened} onDone={() => setDone(true)} />
      ) : (
        <Open file={file.sealed} onOpen={setOpened} />
      )}
    </>
  );
}

function Done({ onContinue }: { onContinue?(): void }) {
  const waiting = useLive(listFormer).value?.map(({ name }) => name) ?? [];
  const pair = waiting.length > 0 && (
    <Button kind="primary" to="/agents/pair">
      Pair agent
    </Button>
  );
  const action = onContinue ? (
    <Button kind="primary" onClick={onContinue}>
      Continue
    </Button>
  ) : (
    pair
  );
  return (
    <Empty tone="good" icon="check" title="The backup is restored" action={action}>
      {waiting.length > 0 &&
        `Not paired yet: ${formatList(waiting)}. Pair each again, and you are offered its rules, name and history.`}
    </Empty>
  );
}

function Pick({ onPick }: { onPick(file: Picked): void }) {
  const [problem, setProblem] = useState("");
  const pick = (file: File) =>
    readBackup(file).then(
      (sealed) => onPick({ name: file.name, sealed }),
      (error: unknown) => setProblem(errorText(error)),
    );
  return (
    <>
      <Empty icon="archive" title="Restore from a file">
        You see what it will do before anything changes.
      </Empty>
      <FilePicker kind="primary" label="Choose a backup file" onPick={pick} />
      {problem && <Banner tone="bad" title={problem} />}
    </>
  );
}

function Open({ file, onOpen }: { file: Sealed; onOpen(opened: Opened): void }) {
  const [passphrase, setPassphrase] = useState("");
  async function open() {
    const contents = readContents(await openBackup(file, passphrase));
    const compares = contents.vault.length > 0 && (await read(listItems)).length > 0;
    const key = compares ? await unlock("To compare it with the backup.") : undefined;
    if (compares && !key) return;
    const agents = await read((tx) => planAgents(tx, contents.agents));
    onOpen({ contents, agents, items: await planItems(contents.vault, key), key });
  }
  return (
    <Form onSubmit={open}>
      <Group>
        <Field
          label="Backup passphrase"
          type="password"
          autoComplete="current-password"
          value={passphrase}
          onInput={setPassphrase}
        />
      </Group>
      <Button kind="primary" submit>
        Open backup
      </Button>
    </Form>
  );
}
