// Gets the vault's key from the owner. Nothing keeps it: each use verifies anew.
import { useState } from "preact/hooks";
import { fromBase64 } from "../protocol/bytes.ts";
import { read } from "../storage/db.ts";
import { ask, Banner, Button, errorText, Field, Form, Group } from "../ui/index.ts";
import { newKey, newLockId, openLock, type VaultKey } from "./key.ts";
import { getLock, type Lock } from "./lock.ts";
import { createPasskey, hasPasskeys, NotVerified, verifyWith } from "./passkey.ts";
import { checkNewPassphrase, MIN_PASSPHRASE, newStretch, type Stretch, stretch } from "./passphrase.ts";
import { installLock } from "./store.ts";

type Done = (key: VaultKey) => void;

/**
 * Verifies the owner, setting the vault up first if need be. Resolves to undefined if they close the sheet, and
 * throws if the passkey does not verify them. Call it from a tap, outside any transaction.
 */
export async function unlock(reason: string): Promise<VaultKey | undefined> {
  const lock = await read(getLock);
  if (!lock) return chooseLock();
  const { passphrase, passkey = "" } = lock;
  if (passphrase) {
    return ask<VaultKey>("Unlock the vault", (done) => (
      <Passphrase {...{ lock, passphrase, reason, done }} />
    ));
  }
  const secret = await verifyWith(passkey, fromBase64(lock.id));
  const key = secret && (await openLock(lock, secret));
  if (!key) throw new Error("The passkey did not give the vault’s key. Use it on the device that made it.");
  return key;
}

/** Has the owner make a lock, and puts the vault under it. To replace one, pass its key. */
export async function chooseLock(old?: VaultKey): Promise<VaultKey | undefined> {
  const title = old ? "Choose a new lock" : "Lock your vault";
  const key = await ask<VaultKey>(title, (done) => <NewLock kept={old?.lock.passkey} done={done} />);
  if (key) await installLock(key, old);
  return key;
}

function Passphrase(props: { lock: Lock; passphrase: Stretch; reason: string; done: Done }) {
  const [typed, setTyped] = useState("");
  async function submit() {
    const key = await openLock(props.lock, await stretch(typed, props.passphrase));
    if (!key) throw new Error("That is not the vault’s passphrase.");
    props.done(key);
  }
  return (
    <Form onSubmit={submit}>
      <p class="muted">{props.reason}</p>
      <Group>
        <Field
          label="Vault passphrase"
          type="password"
          autoComplete="current-password"
          value={typed}
          onInput={setTyped}
        />
      </Group>
      <Button kind="primary" submit>
        Unlock
      </Button>
    </Form>
  );
}

/** `kept` is the passkey that goes on confirming the owner if the new lock is a passphrase. */
function NewLock({ kept, done }: { kept?: string; done: Done }) {
  const [fallback, setFallback] = useState(hasPasskeys() ? undefined : { passkey: kept });
  const [problem, setProblem] = useState("");
  async function create() {
    const id = newLockId();
    try {
      const { passkey, secret } = await createPasskey(fromBase64(id));
      if (secret) done(await newKey({ id, passkey }, secret));
      else setFallback({ passkey });
    } catch (error) {
      setProblem(error instanceof NotVerified ? "No passkey was made." : errorText(error));
    }
  }
  if (fallback) return <NewPassphrase passkey={fallback.passkey} done={done} />;
  return (
    <>
      <p class="muted">
        A passkey locks the vault with Face ID, a fingerprint or your screen lock. You will also need it to
        make a grant or weaken a rule.
      </p>
      {problem && <Banner tone="warn" title={problem} />}
      <div class="stack">
        <Button kind="primary" icon="key" onClick={create}>
          Create a passkey
        </Button>
        {(problem || kept) && (
          <Button kind="plain" onClick={() => setFallback({ passkey: kept })}>
            Use a passphrase
          </Button>
        )}
      </div>
    </>
  );
}

function NewPassphrase({ passkey, done }: { passkey?: string; done: Done }) {
  const [typed, setTyped] = useState("");
  const [repeated, setRepeated] = useState("");
  async function submit() {
    checkNewPassphrase(typed, repeated);
    const passphrase = newStretch();
    done(await newKey({ id: newLockId(), passkey, passphrase }, await stretch(typed, passphrase)));
  }
  const secret = { type: "password", autoComplete: "new-password" } as const;
  return (
    <Form onSubmit={submit}>
      <p class="muted">
        Where a passkey cannot encrypt the vault, a passphrase does.
        {passkey && " Your passkey still confirms grants and weaker rules."}
      </p>
      <Group footer={`At least ${MIN_PASSPHRASE} characters. Nobody can recover it for you.`}>
        <Field label="New passphrase" {...secret} value={typed} onInput={setTyped} />
        <Field label="Passphrase again" {...secret} value={repeated} onInput={setRepeated} />
      </Group>
      <Button kind="primary" submit>
        Lock the vault
      </Button>
    </Form>
  );
}
