// The backup file: gzipped JSON, sealed under a passphrase. docs/history.md specifies it.
import { type Bytes, fromBase64, hkdf, randomBytes, sha256, toBase64, utf8 } from "../protocol/bytes.ts";
import { type Fields, fields, number, text } from "../protocol/json.ts";
import { newStretch, readStretch, type Stretch, stretch } from "../vault/passphrase.ts";

const FORMAT = "agent-constitution-backup";
/** Version 2 holds rules and switches that the first release would drop without a word. */
const VERSION = 2;

/** 100,000 log entries take about 3 MB, and 30 MB unpacked. */
export const MAX_FILE = 64 << 20;
export const MAX_UNPACKED = 256 << 20;

/** A backup that is whole, and not yet opened. */
export interface Sealed {
  version: number;
  stretch: Stretch;
  nonce: string;
  sealed: string;
}

/** Not a secret: it tells a damaged file from a wrong passphrase, which the cipher cannot. */
async function checksum({ version, stretch: { kdf, N, r, p, salt }, nonce, sealed }: Sealed) {
  const parts = [kdf, N, r, p, salt, nonce, sealed, ...(version > 1 ? [version] : [])];
  return toBase64(await sha256(utf8(parts.join("\n"))));
}

async function cipher(passphrase: string, file: Omit<Sealed, "sealed">) {
  const secret = await hkdf(await stretch(passphrase, file.stretch), `${FORMAT}/${file.version}`);
  const key = await crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"]);
  return [{ name: "AES-GCM", iv: fromBase64(file.nonce) }, key] as const;
}

export async function sealBackup(contents: object, passphrase: string): Promise<Blob> {
  const json = new Blob([JSON.stringify(contents)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const head = { version: VERSION, stretch: newStretch(), nonce: toBase64(randomBytes(12)) };
  const sealed = new Uint8Array(await crypto.subtle.encrypt(...(await cipher(passphrase, head)), packed));
  const file = { ...head, sealed: toBase64(sealed) };
  const whole = { format: FORMAT, ...file, checksum: await checksum(file) };
  const blob = new Blob([JSON.stringify(whole), "\n"], { type: "application/json" });
  if (json.size > MAX_UNPACKED || blob.size > MAX_FILE) {
    throw new Error("The history is too large for a backup. Export it from History, and back up without it.");
  }
  return blob;
}

const damaged = () =>
  new Error("This backup is damaged or incomplete. Nothing was changed. Try another copy.");
const foreign = () =>
  new Error(
    "This file is not a backup of this app. Pick one whose name starts with agent-constitution-backup.",
  );

/** Checks all that can be checked without the passphrase. */
export async function readBackup(blob: Blob): Promise<Sealed> {
  if (blob.size > MAX_FILE) throw new Error(`This file is over ${MAX_FILE >> 20} MB, which no backup is.`);
  const source = await blob.text();
  if (source.trim() === "") {
    throw new Error(
      "This file is empty. If it is in a cloud folder, download it first, or pick another copy.",
    );
  }
  let whole: Fields;
  try {
    whole = fields(JSON.parse(source));
  } catch {
    throw source.includes(FORMAT) ? damaged() : foreign();
  }
  if (whole.format !== FORMAT) throw foreign();
  if (number(whole.version) > VERSION) {
    throw new Error("A newer version of the app made this backup. Nothing was changed. Update the app.");
  }
  const file = {
    version: number(whole.version),
    stretch: fields(whole.stretch) as Fields & Stretch,
    nonce: text(whole.nonce),
    sealed: text(whole.sealed),
  };
  if (![1, VERSION].includes(file.version) || whole.checksum !== (await checksum(file))) throw damaged();
  return { ...file, stretch: readStretch(file.stretch) };
}

export async function openBackup(file: Sealed, passphrase: string): Promise<Fields> {
  const opening = crypto.subtle.decrypt(...(await cipher(passphrase, file)), fromBase64(file.sealed));
  const packed = await opening.catch(() => {
    throw new Error("That is not this backup's passphrase. Nothing was changed.");
  });
  let size = 0;
  const bounded = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_UNPACKED) throw damaged();
      output.enqueue(chunk);
    },
  });
  const unpacked = new Blob([packed])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(bounded);
  return new Response(unpacked).json().then(fields, () => Promise.reject(damaged()));
}
