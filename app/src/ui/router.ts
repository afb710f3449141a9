// The place in the app lives in the URL's fragment, so that any static host can serve it and Back works.
import { signal } from "@preact/signals";

const fromUrl = () => (location.hash.startsWith("#/") ? location.hash.slice(1) : "/");

/** The current path and query, such as "/history?agent=x". */
export const place = signal(fromUrl());

/** How many of this app's screens lie behind the current one. */
let depth: number = history.state?.depth ?? 0;
history.replaceState({ depth }, "");

/** How far each of those screens was scrolled. The browser would restore that before they have loaded. */
const scrolled: number[] = [];
history.scrollRestoration = "manual";
addEventListener("scroll", () => (scrolled[depth] = scrollY), { passive: true });

const RESTORE_MS = 500;

function restoreScroll(y: number, until = performance.now() + RESTORE_MS) {
  requestAnimationFrame((now) => {
    scrollTo(0, y);
    if (scrollY < y - 1 && now < until) restoreScroll(y, until);
  });
}

/** Asks whether the current screen may be left. */
let guard: (() => Promise<boolean>) | undefined;

export const isGuarded = () => guard !== undefined;

/** Has every move away from this place ask first, until the returned function is called. */
export function guardPlace(mayLeave: () => Promise<boolean>): () => void {
  guard = mayLeave;
  return () => void (guard === mayLeave && (guard = undefined));
}

async function leaveIfAllowed(mayLeave: () => Promise<boolean>, leave: () => void) {
  if (!(await mayLeave())) return;
  guard = undefined;
  leave();
}

addEventListener("popstate", () => {
  // An entry with no state is a link that was just followed.
  const reached: number = history.state?.depth ?? depth + 1;
  history.replaceState({ depth: reached }, "");
  const steps = reached - depth;
  if (guard && steps === 0) return;
  if (guard) {
    // The browser has already moved, so that is undone while the owner is asked.
    history.go(-steps);
    return void leaveIfAllowed(guard, () => history.go(steps));
  }
  if (steps < 0) restoreScroll(scrolled[reached] ?? 0);
  else scrolled[reached] = 0;
  depth = reached;
  place.value = fromUrl();
});

export function navigate(path: string, { replace = false } = {}): void {
  if (guard) return void leaveIfAllowed(guard, () => navigate(path, { replace }));
  if (!replace) scrolled[++depth] = 0;
  history[replace ? "replaceState" : "pushState"]({ depth }, "", `#${path}`);
  place.value = path;
}

/** Returns to the previous screen, or to `fallback` if the app was opened on this one. */
export function goBack(fallback: string) {
  if (depth > 0) history.back();
  else navigate(fallback, { replace: true });
}
