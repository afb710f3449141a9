import "./ui/theme.css";
import "./ui/layout.css";
import "./ui/controls.css";
import "./ui/status.css";
import "./shell/shell.css";
import { render } from "preact";
import { installFeatures } from "./features/list.ts";
import { watchChannels } from "./notifications/subscription.ts";
import { takeSetupLink } from "./onboarding/link.ts";
import { App, CannotStart, firstQueries } from "./shell/App.tsx";
import { showWhatWaits, watchFilePickers } from "./shell/attention.ts";
import { allFeatures } from "./shell/features.ts";
import { watchPresence } from "./shell/presence.ts";
import { whyUnsupported } from "./shell/support.ts";
import { guardTaps } from "./shell/taps.ts";
import { followNotifications, registerWorker } from "./shell/update.ts";
import { matchPath } from "./ui/match.ts";
import { openWith } from "./ui/opening.ts";
import { place } from "./ui/router.ts";
import { watchTyping } from "./ui/typing.ts";

installFeatures(allFeatures);

const root = document.getElementById("app")!;
const reason = whyUnsupported();
if (reason) {
  render(<CannotStart reason={reason} />, root);
} else {
  takeSetupLink();
  addEventListener("hashchange", takeSetupLink);
  guardTaps();
  watchTyping();
  watchFilePickers();
  followNotifications();
  void openWith(firstQueries, () => render(<App />, root)).then(startBackground);
}

/** None of this holds up the first frame: until it starts, the service worker is fetching what waits. */
function startBackground() {
  document.getElementById("fonts")?.remove();
  watchPresence();
  watchChannels();
  // The list of requests opens at its top, or at the card that was notified.
  if (!matchPath("/", place.value)) showWhatWaits();
  // Without a worker the app still runs online, and Settings says that notifications are unavailable.
  registerWorker().catch(() => {});
}
