// What the app stores, and the steps that bring an older database up to date.
import type { DBSchema, IDBPDatabase, IDBPTransaction, StoreNames } from "idb";
import type { Tally } from "../devices/tally.ts";
import type { ChannelKeys } from "../protocol/envelope.ts";
import type { Message } from "../protocol/json.ts";
import type { Handshake } from "../protocol/pairing.ts";
import type { Channel } from "../protocol/relay.ts";

/** One pairing. Its id is the channel's. Here, as everywhere in storage, times are this phone's milliseconds. */
export interface Agent extends Channel {
  /** The owner's name for it. */
  name: string;
  /** What its machine calls itself. The first release did not keep this. */
  host?: string;
  /** The ids of the earlier pairings that it carries on. */
  formerIds?: string[];
  /** Those that the owner has said it is not. */
  notIds?: string[];
  /**
   * offered: its code is showing. confirming: its answer was right, and its first message is awaited.
   * failed: the code was wrong or ran out. revoked: it was paired, and the agent or the relay ended that.
   */
  state: "offered" | "confirming" | "failed" | "paired" | "revoked";
  signingKey: CryptoKey;
  /** Present from `confirming` on. */
  keys?: ChannelKeys;
  /** Present only while `offered`. */
  offer?: { code: string; handshake: Handshake };
  failure?: "wrong-code" | "expired";
  /** The agent itself ended the pairing. */
  unpaired?: boolean;
  createdAt: number;
  pairedAt?: number;
  /** The version of its agentcli. */
  version?: string;
  /** When it last asked for something, by the relay's word. */
  askedAt?: number;
  /** What that version understands, from its last heartbeat. Absent until one has said. */
  can?: string[];
  /** Whether its unencrypted requests are shown. Absent until the owner has chosen. */
  allowPlain?: boolean;
  /** Set if this device is a guest of the agent, and not its owner. The owner compares `code`. */
  guest?: { code: string };
}

/** Something that an agent asked, and the one answer to it. */
export interface StoredRequest<Body = unknown> {
  agentId: string;
  id: string;
  /** The message's type, which picks the card. */
  type: string;
  body: Body;
  /** SHA-256 of the message's bytes. */
  hash: string;
  /** It came unencrypted. */
  plain?: boolean;
  /** One line for lists and the log. */
  title: string;
  /** What the log keeps beside the title. */
  detail: string;
  /** The titles of the directives that it falls under. */
  directives: string[];
  receivedAt: number;
  expiresAt: number;
  /** When the agent stops waiting. Absent if it did not say. */
  waitsUntil?: number;
  /** held: unencrypted, and the owner has not yet chosen whether to see such requests. */
  state: "held" | "waiting" | "approved" | "denied" | "expired" | "withdrawn";
  settledAt?: number;
  /** The reply, if it is one that may be sent again. */
  reply?: { thread: string; id: string; message: Message };
  /** How far the answer got. */
  delivery?: "unsent" | "sent" | "lost";
  /** What the agent has said of it. */
  status?: Status;
  /** What that comes to. See requests/outcome.ts. */
  result?: Result;
  /** What the owner's answer adds to `detail`, or why there was none. */
  remark?: string;
  /** The key of its entry in the log. The first release wrote several, and kept no key. */
  logSeq?: number;
}

/** The agent's word on a request. `used` and `withdrawn` are final. */
export interface Status {
  state: "waiting" | "stopped" | "used" | "withdrawn";
  /** The reason for a withdrawal, as the agent names it. */
  why: string;
  /** Orders the states that are not final. It is on the agent's clock, and 0 from the first release. */
  at: number;
  waitsUntil: number;
  /** Who has answered, if several devices were asked. */
  tally?: Tally;
}

/**
 * What became of an answer: it is on this phone, on the relay, used, waiting for the call to come again, never
 * to be used, made needless by the rules, or gone with no word. With no answer, `stopped` is all there can be.
 */
export type Result = "unsent" | "sent" | "used" | "stopped" | "unused" | "needless" | "unconfirmed";

/** A message that waits to be sent. */
export interface OutboxItem {
  seq?: number;
  agentId: string;
  thread: string;
  id: string;
  type: Message["type"];
  /** The message's JSON, fixed when it was queued. */
  json: string;
  plain?: boolean;
  expiresAt: number;
  /** The id of the request that it answers. */
  answers?: string;
  /** It is past the relay's daily budget, and lets others by until this time. */
  heldUntil?: number;
}

/** One line of the audit log. It outlives its agent, and never holds a secret. */
export interface LogEntry {
  seq?: number;
  time: number;
  /** What it is about: request, agent, grant, rule, vault, alert, … */
  kind: string;
  /** What happened, as one lower-case word: asked, approved, denied, expired, withdrawn, undelivered, … */
  outcome: string;
  /** Empty when it concerns no agent. */
  agentId: string;
  agentName: string;
  /** Titles of directives. */
  directives: string[];
  title: string;
  detail: string;
  requestId?: string;
  /** A request has one entry, which is kept up to date. These two are set as it goes. */
  result?: Result;
  settledAt?: number;
  /** Who settled a request that went to several devices. */
  by?: string;
}

export interface Schema extends DBSchema {
  agents: { key: string; value: Agent };
  requests: { key: [agentId: string, id: string]; value: StoredRequest };
  outbox: { key: number; value: OutboxItem; indexes: { agent: string } };
  /** When each message came. The first release stored `true`. */
  seen: { key: [agentId: string, id: string, hash: string]; value: number | true };
  settings: { key: string; value: unknown };
  records: {
    key: [feature: string, agentId: string, key: string];
    value: { feature: string; agentId: string; key: string; value: unknown };
    indexes: { agent: string };
  };
  log: {
    key: number;
    value: LogEntry;
    indexes: { time: number; agent: string; directive: string; outcome: string };
  };
}

export type StoreName = StoreNames<Schema>;

type Migration = (
  db: IDBPDatabase<Schema>,
  tx: IDBPTransaction<Schema, StoreName[], "versionchange">,
) => void;

/** Step n takes the database from version n to n + 1. A released step never changes: add another. */
export const migrations: Migration[] = [
  (db) => {
    db.createObjectStore("agents", { keyPath: "id" });
    db.createObjectStore("requests", { keyPath: ["agentId", "id"] });
    db.createObjectStore("outbox", { keyPath: "seq", autoIncrement: true }).createIndex("agent", "agentId");
    db.createObjectStore("seen");
    db.createObjectStore("settings");
    db.createObjectStore("records", { keyPath: ["feature", "agentId", "key"] }).createIndex(
      "agent",
      "agentId",
    );
    const log = db.createObjectStore("log", { keyPath: "seq", autoIncrement: true });
    log.createIndex("time", "time");
    log.createIndex("agent", "agentId");
    log.createIndex("directive", "directives", { multiEntry: true });
    log.createIndex("outcome", "outcome");
  },
];
