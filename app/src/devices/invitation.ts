// An invitation: a short channel between the owner's app and a new device, sealed by the secret in a link.
import { type Bytes, concat, fromBase64, fromUtf8, hkdf, randomBytes } from "../protocol/bytes.ts";
import { sha256, toBase64, utf8 } from "../protocol/bytes.ts";
import { associatedData, LABEL, VERSION } from "../protocol/envelope.ts";
import { type Fields, fields, type Message, text } from "../protocol/json.ts";
import { type Channel, DEFAULT_THREAD, pull, push } from "../protocol/relay.ts";
import { parseSetup } from "../protocol/setup.ts";
import { JOIN_MARK } from "./link.ts";

export const INVITATION_SECONDS = 300;
export const SECRET_LENGTH = 32;
/** Ends a guest's offer, so that agentcli does not take it for an owner's. */
export const GUEST_MARK = ".guest";
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const WAIT_SECONDS = 20;

/** One end of an invitation. The owner's app is the relay's `app`, and the new device its `gateway`. */
export interface Line extends Channel {
  secret: Bytes;
}

const DIRECTIONS = { guest_offer: "to-app", guest_channel: "to-agent" } as const;
type Type = keyof typeof DIRECTIONS;

export const linkOf = (relay: string, slot: string, secret: Bytes) =>
  `${relay}/${JOIN_MARK}${slot}.${toBase64(secret)}`;

/** Reads a link as it is pasted or scanned. It throws what the person should be told. */
export function parseLink(input: string): { relay: string; slot: string; secret: Bytes } {
  const typed = input.replace(/[\s\p{Cf}]/gu, "");
  if (typed.includes("#key=")) throw new Error("That is the relay’s setup string, and not an invitation.");
  const [, address, slot, secret] = /(https?:\/\/[^#]*)#join=([0-9A-Z]{4})\.([\w-]{43})/.exec(typed) ?? [];
  if (!secret) throw new Error("That is not a whole invitation. Copy all of the link, or scan its code.");
  return { relay: parseSetup(`${address}#key=-`, address!).relay, slot: slot!, secret: fromBase64(secret) };
}

/** What the owner compares on both screens: 80 bits of a hash of the device's channel and key. */
export async function deviceCode(channelId: string, key: Bytes): Promise<string> {
  const hash = await sha256(concat(utf8(`${LABEL} device\n${channelId}\n`), key));
  const bits = Array.from(hash.subarray(0, 10), (byte) => byte.toString(2).padStart(8, "0")).join("");
  const code = bits.match(/.{5}/g)!.map((five) => ALPHABET[Number.parseInt(five, 2)]);
  return code.join("").match(/.{4}/g)!.join(" ");
}

async function cipher({ id, secret }: Pick<Line, "id" | "secret">, type: Type, iv: Bytes) {
  const raw = await hkdf(await hkdf(secret, `${LABEL} invitation`), `${LABEL} ${DIRECTIONS[type]}`);
  const key = await crypto.subtle.importKey("raw", raw, "AES-GCM", false, ["encrypt", "decrypt"]);
  const address = { channelId: id, thread: DEFAULT_THREAD, id: type };
  return [{ name: "AES-GCM", iv, additionalData: associatedData(DIRECTIONS[type], address) }, key] as const;
}

export async function sealOn(line: Pick<Line, "id" | "secret">, message: Message & { type: Type }) {
  const iv = randomBytes(12);
  const params = await cipher(line, message.type, iv);
  const sealed = await crypto.subtle.encrypt(...params, utf8(JSON.stringify(message)));
  return { v: VERSION, nonce: toBase64(iv), sealed: toBase64(new Uint8Array(sealed)) };
}

/** Throws unless the message was sealed by whoever holds the link. */
export async function openOn(line: Pick<Line, "id" | "secret">, type: Type, body: unknown): Promise<Fields> {
  const { v, nonce, sealed } = fields(body);
  if (v !== VERSION) throw new Error("not a version 1 envelope");
  const params = await cipher(line, type, fromBase64(text(nonce)));
  const plaintext = await crypto.subtle.decrypt(...params, fromBase64(text(sealed)));
  return fields(JSON.parse(fromUtf8(new Uint8Array(plaintext))));
}

export async function sendOn(line: Line, message: Message & { type: Type }) {
  const query = { thread: DEFAULT_THREAD, id: message.type, ttl: INVITATION_SECONDS };
  await push(line, query, JSON.stringify(await sealOn(line, message)));
}

/** Waits a while for the other end's message. One that does not open counts as none. */
export async function receiveOn(line: Line, type: Type, stop: AbortSignal): Promise<Fields | undefined> {
  const [item] = await pull(line, WAIT_SECONDS, stop);
  return item && openOn(line, type, item.body).catch(() => undefined);
}

/** Tries something once a second or so until it gives a result, `until` passes or `stop` fires. */
export async function keepTrying<T>(until: number, stop: AbortSignal, once: () => Promise<T | undefined>) {
  while (!stop.aborted && Date.now() < until) {
    const result = await once();
    if (result !== undefined) return result;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  return undefined;
}
