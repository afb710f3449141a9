// Puts a waiting request on screen when the app comes back. On an iPhone, a tap on its notification may only
// reopen the last screen.
import { JOIN_PATH, joinLink } from "../devices/link.ts";
import { firstRunStep } from "../onboarding/progress.ts";
import { requestPath } from "../requests/check.ts";
import { listWaiting } from "../requests/store.ts";
import { onChange, read } from "../storage/db.ts";
import { RELAY_PATH, setupLink } from "../onboarding/link.ts";
import { matchPath } from "../ui/match.ts";
import { isGuarded, navigate, place } from "../ui/router.ts";
import { toast } from "../ui/toast.tsx";
import { hasTyping } from "../ui/typing.ts";

/** Long enough to fetch the request on a poor network. */
const WATCH_MS = 15_000;

let watching: AbortController | undefined;

/** The system's file picker can hide the app, and coming back from it is no resume. */
let picking = false;

export function watchFilePickers() {
  const note = ({ target }: Event) =>
    (picking = target instanceof HTMLInputElement && target.type === "file");
  addEventListener("click", note, { capture: true });
}

/** The app was opened with a link, and is on the screen that takes it. */
const isOnLink = () =>
  Boolean(place.value === JOIN_PATH ? joinLink.value : place.value === RELAY_PATH && setupLink.value);

/** Shows the first request that waits or arrives, unless the owner has started on something else by then. */
export function showWhatWaits() {
  watching?.abort();
  if (picking) {
    picking = false;
    return;
  }
  const watch = (watching = new AbortController());
  const stop = () => watch.abort();
  async function look() {
    const [step, waiting] = await read((tx) => Promise.all([firstRunStep.get(tx), listWaiting(tx)]));
    if (watch.signal.aborted || step !== "done" || waiting.length === 0 || isOnLink()) return;
    stop();
    const home = matchPath("/", place.value);
    if (
      home?.request &&
      waiting.some(({ id }) => id === home.request) &&
      !document.querySelector("dialog[open]")
    )
      return;
    if (isGuarded() || hasTyping(document.body)) return home ? undefined : toast("A request is waiting");
    navigate(requestPath(waiting[0]!), { replace: Boolean(home) });
  }
  // The screens report storage that fails.
  const tryLook = () => void look().catch(() => {});
  watch.signal.addEventListener("abort", onChange(tryLook));
  for (const type of ["pointerdown", "keydown", "hashchange"])
    addEventListener(type, stop, { signal: watch.signal });
  setTimeout(stop, WATCH_MS);
  tryLook();
}
