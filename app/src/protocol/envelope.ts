// A channel's keys, and the sealing and opening of its messages.
import { type Bytes, concat, fromBase64, hkdf, hmacKey, randomBytes, toBase64, utf8 } from "./bytes.ts";
import { fields, text } from "./json.ts";

export const VERSION = 1;
export const LABEL = `agent-constitution/${VERSION}`;
/** The most bytes of JSON that fit in one sealed message. */
export const MAX_MESSAGE = 196_000;
const NONCE_LENGTH = 12;

/** None of these can be exported. */
export interface ChannelKeys {
  toApp: CryptoKey;
  toAgent: CryptoKey;
  /** HMAC-SHA256, for the integrity manifest. */
  manifest: CryptoKey;
}

/** Where a message travels. It cannot be opened anywhere else. */
export interface Address {
  channelId: string;
  thread: string;
  id: string;
}

export interface Envelope {
  v: number;
  nonce: string;
  sealed: string;
}

export async function newSigningKey(): Promise<{ signingKey: CryptoKey; publicKey: Bytes }> {
  const pair = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
  const publicKey = new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey));
  return { signingKey: pair.privateKey, publicKey };
}

export async function deriveKeys(master: Bytes): Promise<ChannelKeys> {
  const aes = async (name: string, use: KeyUsage) =>
    crypto.subtle.importKey("raw", await hkdf(master, `${LABEL} ${name}`), "AES-GCM", false, [use]);
  return {
    toApp: await aes("to-app", "decrypt"),
    toAgent: await aes("to-agent", "encrypt"),
    manifest: await hmacKey(await hkdf(master, `${LABEL} manifest`)),
  };
}

export function associatedData(direction: "to-app" | "to-agent", { channelId, thread, id }: Address): Bytes {
  return utf8([LABEL, channelId, direction, thread, id].join("\n"));
}

/** Signs and encrypts a message for the agent. */
export async function seal(
  keys: ChannelKeys,
  signingKey: CryptoKey,
  address: Address,
  message: Bytes,
): Promise<Envelope> {
  const additionalData = associatedData("to-agent", address);
  const signed = concat(additionalData, utf8("\n"), message);
  const signature = await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, signingKey, signed);
  const iv = randomBytes(NONCE_LENGTH);
  const plaintext = concat(new Uint8Array(signature), message);
  const sealed = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv, additionalData },
    keys.toAgent,
    plaintext,
  );
  return { v: VERSION, nonce: toBase64(iv), sealed: toBase64(new Uint8Array(sealed)) };
}

/** Returns the bytes of a message from the agent. Throws if it was altered, moved or reflected. */
export async function open(keys: ChannelKeys, address: Address, body: unknown): Promise<Bytes> {
  const envelope = fields(body);
  const iv = fromBase64(text(envelope.nonce));
  if (envelope.v !== VERSION || iv.length !== NONCE_LENGTH) throw new Error("not a version 1 envelope");
  const params = { name: "AES-GCM", iv, additionalData: associatedData("to-app", address) };
  return new Uint8Array(await crypto.subtle.decrypt(params, keys.toApp, fromBase64(text(envelope.sealed))));
}
