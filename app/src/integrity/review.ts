// The baseline that the owner accepted for each agent's files, and what has happened to them since.
import type { Notice } from "../features/feature.ts";
import { requireOwner } from "../features/owner.ts";
import type { ReadTx, Tx } from "../storage/db.ts";
import { appendLog } from "../storage/log.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import { excerpt } from "../ui/hidden.ts";

export interface Manifest {
  sequence: number;
  since: number;
  version: string;
  /** An empty hash means that the file is gone. */
  files: { name: string; hash: string; changed: number }[];
}

export interface Review {
  baseline: Manifest;
  latest: Manifest;
  /** Every file that has differed since the baseline. Only the owner clears it. */
  touched: string[];
  /** A manifest failed its check. */
  unverified: boolean;
  /** Counts the news since pairing, so that the owner accepts only what was on screen. */
  revision: number;
  raisedAt?: number;
}

export const KINDS = {
  changed: "Changed",
  added: "Added",
  removed: "Removed",
  unreadable: "Cannot be read",
  undone: "Changed, then put back",
  passing: "Added, then removed",
  unseen: "Added or changed since pairing",
};

export interface Alert {
  changes: { name: string; kind: keyof typeof KINDS }[];
  /** The two versions of agentcli, if they differ. */
  upgrade?: { from: string; to: string };
  /** What is wrong besides the files. */
  doubts: string[];
  revision: number;
  raisedAt: number;
}

const MAX_TOUCHED = 2000;
/** In a baseline, the hash of a file that changed before the phone first saw it. */
const UNSEEN = "unseen";
const NOTHING: Manifest = { sequence: 0, since: 0, version: "", files: [] };

const reviews = records<Review>("integrity");

export const getReview = (tx: ReadTx, agentId: string) => reviews.get(tx, agentId);

export const reviewPath = (agentId: string) => `/integrity/${encodeURIComponent(agentId)}`;

const hashes = ({ files }: Manifest) => new Map(files.filter((f) => f.hash).map((f) => [f.name, f.hash]));

/** Names the files that differ between two manifests, or changed in between. */
function differing(from: Manifest, to: Manifest): string[] {
  const [was, is] = [hashes(from), hashes(to)];
  return [
    ...[...was.keys(), ...is.keys()].filter((name) => was.get(name) !== is.get(name)),
    ...to.files.filter(({ changed }) => changed > from.sequence).map(({ name }) => name),
  ];
}

function kindOf(was: string | undefined, is: string | undefined): keyof typeof KINDS {
  if (was === is) return is ? "undone" : "passing";
  if (!is) return "removed";
  if (is === "unreadable") return "unreadable";
  if (was === UNSEEN) return "unseen";
  return was ? "changed" : "added";
}

export function alertOf(review: Review | undefined): Alert | undefined {
  if (review?.raisedAt === undefined) return undefined;
  const { baseline, latest, touched, unverified, revision, raisedAt } = review;
  const [was, is] = [hashes(baseline), hashes(latest)];
  const names = [...new Set([...differing(baseline, latest), ...touched])].toSorted();
  const doubts = [
    unverified && "A report on its files failed its signature check.",
    baseline.since !== latest.since &&
      "Its own record of changes was lost, so a change may have gone unseen.",
  ];
  return {
    changes: names.map((name) => ({ name, kind: kindOf(was.get(name), is.get(name)) })),
    upgrade: baseline.version === latest.version ? undefined : { from: baseline.version, to: latest.version },
    doubts: doubts.filter((doubt) => doubt !== false),
    revision,
    raisedAt,
  };
}

export const hasUnreviewedAlert = async (tx: ReadTx, agentId: string) =>
  (await getReview(tx, agentId))?.raisedAt !== undefined;

export function headline(agent: Agent, { upgrade, changes }: Alert): string {
  if (upgrade)
    return `agentcli on ${agent.name} went from ${excerpt(upgrade.from, 64)} to ${excerpt(upgrade.to, 64)}`;
  return changes.length > 0
    ? `Protected files changed on ${agent.name}`
    : `The files on ${agent.name} are in doubt`;
}

/** One line for a banner or a notification. */
export function summary({ changes, doubts }: Alert): string {
  const names = changes.slice(0, 3).map(({ name }) => excerpt(name.slice(name.lastIndexOf("/") + 1), 40));
  const more = changes.length > names.length ? ` and ${changes.length - names.length} more` : "";
  return names.join(", ") + more || doubts.join(" ");
}

function log(tx: Tx, agent: Agent, outcome: string, alert: Alert) {
  const detail = [...alert.doubts, ...alert.changes.map(({ name, kind }) => `${KINDS[kind]}: ${name}`)].join(
    "\n",
  );
  return appendLog(tx, agent, { kind: "alert", outcome, title: headline(agent, alert), detail });
}

async function raise(tx: Tx, agent: Agent, review: Review): Promise<Notice> {
  const raised = { ...review, revision: review.revision + 1, raisedAt: review.raisedAt ?? Date.now() };
  const alert = alertOf(raised)!;
  await reviews.put(tx, agent.id, "", raised);
  await log(tx, agent, "raised", alert);
  return { title: headline(agent, alert), body: summary(alert), path: reviewPath(agent.id) };
}

/** The first manifest is trusted, but not what it says has changed since the agent began to watch. */
function firstBaseline(manifest: Manifest): Manifest {
  const files = manifest.files.map((file) => (file.changed ? { ...file, hash: UNSEEN } : file));
  return { ...manifest, files };
}

const NEW: Review = { baseline: NOTHING, latest: NOTHING, touched: [], unverified: false, revision: 0 };

/** Takes in a manifest that is newer than any before. Nothing that it says can end an alert. */
export async function noteManifest(tx: Tx, agent: Agent, latest: Manifest): Promise<Notice | void> {
  let review = (await getReview(tx, agent.id)) ?? NEW;
  if (review.latest.sequence === 0) {
    review = { ...review, baseline: firstBaseline(latest), latest: firstBaseline(latest) };
  }
  const news = differing(review.latest, latest);
  const next = {
    ...review,
    latest,
    touched: [...new Set([...review.touched, ...news])].slice(0, MAX_TOUCHED),
  };
  if (news.length > 0 || latest.since !== review.latest.since) return raise(tx, agent, next);
  await reviews.put(tx, agent.id, "", next);
}

export async function noteUnverified(tx: Tx, agent: Agent): Promise<Notice | void> {
  const review = (await getReview(tx, agent.id)) ?? NEW;
  if (!review.unverified) return raise(tx, agent, { ...review, unverified: true });
}

/** Makes the files as they are now the baseline. It refuses if there is news since the alert that was shown. */
export async function accept(tx: Tx, agent: Agent, shown: Alert) {
  const review = await getReview(tx, agent.id);
  if (review?.raisedAt === undefined) return;
  const { latest, revision } = review;
  if (revision !== shown.revision)
    throw new Error("More has changed just now. Look again before you accept.");
  await requireOwner(tx);
  await reviews.put(tx, agent.id, "", { ...NEW, baseline: latest, latest, revision });
  await log(tx, agent, "accepted", shown);
}
