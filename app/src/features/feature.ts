// What a feature can add to the app. A feature's entry file also runs in the service worker, so it touches no
// DOM, and loads its components with import().
import type { ComponentType } from "preact";
import type { Check } from "../requests/check.ts";
import type { ApprovalPlan } from "../requests/plan.ts";
import type { Tx } from "../storage/db.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import type { IconName } from "../ui/icons.ts";
import type { Handler } from "./incoming.ts";

export type { Apply, Handler, Incoming, Notice } from "./incoming.ts";
export type { ApprovalPlan };

/** Loads a component. */
export type Lazy<Props = object> = () => Promise<ComponentType<Props>>;

export interface RouteProps {
  /** The values of the path's `:name` parts and of its query. */
  params: Record<string, string>;
}

export interface CardProps<Body = unknown> {
  agent: Agent;
  request: StoredRequest<Body>;
}

export interface ApprovalExtraProps extends CardProps<Check> {
  setPlan(plan: ApprovalPlan | undefined): void;
}

export interface Feature {
  /** It also serves a pairing in which this device is a guest. The other features are the owner's alone. */
  guests?: true;
  /** By message type. */
  handlers?: Record<string, Handler>;
  /** Runs in the transaction that marks an agent as paired. */
  onPaired?(tx: Tx, agent: Agent): Promise<void>;
  /** Runs in the transaction that drops a pairing, before its records go. */
  onRemoved?(tx: Tx, agent: Agent): Promise<void>;
  /** The names of the records that stay when an agent is removed, for a later pairing that carries it on. */
  lasting?: string[];
  /** Runs in the transaction that stores a new encrypted request for approval, if it still waits. */
  onRequest?(tx: Tx, request: StoredRequest<Check>): Promise<void>;
  /** Runs in the page, a moment after it opens or comes back on screen. */
  onResume?(): Promise<void>;

  tab?: { path: string; label: string; icon: IconName };
  /** Screens by path, such as "/rules/:agent". The first match wins. */
  routes?: Record<string, Lazy<RouteProps>>;
  /** The insides of a request's card, by the request's type. */
  cards?: Record<string, Lazy<CardProps<never>>>;
  /** Sits above the buttons of an encrypted approval card. */
  approvalExtra?: Lazy<ApprovalExtraProps>;
  /** Sits above the list of requests. */
  banner?: Lazy;
  agentBadge?: Lazy<{ agent: Agent }>;
  agentSection?: Lazy<{ agent: Agent }>;
  settingsRow?: { path: string; label: string; icon: IconName; note?: Lazy };
  /** A whole screen of the first run, before pairing. */
  firstRunStep?: Lazy<{ next(): void }>;
}
