// The app's first moments, in which a waiting card comes before all else.
import { signal } from "@preact/signals";
import { announce, onChange, read, type ReadTx } from "../storage/db.ts";

type Query<T> = (tx: ReadTx) => Promise<T>;

const OPENING_MS = 300;

const answers = new Map<Query<unknown>, unknown>();

/** While this holds, the first screen leaves out what can follow its cards. */
export const opening = signal(true);

/**
 * Answers some queries before `draw`, so that the first frame is not an empty one to lay out twice. It resolves
 * once that frame is on screen.
 */
export async function openWith(queries: Query<unknown>[], draw: () => void) {
  let outdated = false;
  const unsubscribe = onChange(() => (outdated = true));
  // A query that fails runs again once it is drawn, and the failure is shown then.
  await read((tx) => Promise.all(queries.map(async (query) => answers.set(query, await query(tx))))).catch(
    () => {},
  );
  draw();
  answers.clear();
  setTimeout(() => (opening.value = false), OPENING_MS);
  // A page that is hidden draws no frame.
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, OPENING_MS);
  });
  unsubscribe();
  // A write can be announced too early for the screens, which had not been drawn, to hear of it.
  if (outdated) announce();
}

/** Returns a query's answer, during that first draw. */
export const primed = <T>(query: Query<T>) =>
  answers.has(query) ? { state: "ready" as const, value: answers.get(query) as T } : undefined;
