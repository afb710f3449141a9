// What a message handler is given, and what it gives back.
import type { Bytes } from "../protocol/bytes.ts";
import type { Message } from "../protocol/json.ts";
import type { Tx } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";

/** A message that has been opened, and not seen before. Its fields are still the agent's to choose. */
export interface Incoming {
  agent: Agent;
  id: string;
  message: Message;
  bytes: Bytes;
  /** SHA-256 of `bytes`, in base64url. */
  hash: string;
  /** When the agent sent it, on this phone's clock, given the time that it was sent to live. */
  sentAt(lifeSeconds: number): number;
}

/** The text of a notification, and the screen that it opens. */
export interface Notice {
  title: string;
  body: string;
  path: string;
}

/** Stores a message's effects, in the transaction that marks it as seen. */
export type Apply = (tx: Tx) => Promise<Notice | void>;

/** Checks a message, with any cryptography, and returns how to store it. If it throws, the message is dropped. */
export type Handler = (incoming: Incoming) => Apply | Promise<Apply>;
