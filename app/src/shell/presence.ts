// The app talks to the relay only while it is on screen and in use, since each waiting pull costs the owner money.
import { signal } from "@preact/signals";
import { features } from "../features/list.ts";
import { pruneSeen } from "../inbox/seen.ts";
import { startSync } from "../inbox/sync.ts";
import { sweepRequests } from "../requests/store.ts";
import { disconnect, write } from "../storage/db.ts";
import { showWhatWaits } from "./attention.ts";
import { checkForUpdate } from "./update.ts";

/** Longer than a pairing code lasts, so that a phone put down during pairing still answers. */
const IDLE_MS = 6 * 60_000;

/** Writes hold up every read behind them, and the first card must not wait for housekeeping. */
const CHORES_DELAY_MS = 1000;

/** The app is on screen, but has not been touched for so long that it stopped listening. */
export const idle = signal(false);

let stopSync: (() => void) | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function rest() {
  clearTimeout(idleTimer);
  stopSync?.();
  stopSync = undefined;
}

function wake() {
  if (document.hidden) return;
  stopSync ??= startSync();
  idle.value = false;
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    rest();
    idle.value = true;
  }, IDLE_MS);
}

/** Each runs again at the next resume, and the screens report storage that fails. */
function doChores() {
  void Promise.allSettled([
    write(sweepRequests),
    write(pruneSeen),
    ...features.map((feature) => feature.onResume?.()),
  ]);
}

function resume() {
  wake();
  setTimeout(doChores, CHORES_DELAY_MS);
}

export function watchPresence() {
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return rest();
    disconnect();
    resume();
    showWhatWaits();
    checkForUpdate().catch(() => {});
  });
  addEventListener("online", () => {
    rest();
    wake();
  });
  for (const event of ["click", "keydown", "scroll", "focus"])
    addEventListener(event, wake, { passive: true });
  resume();
}
