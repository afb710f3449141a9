import "./ui/theme.css";
import "./ui/layout.css";
import "./ui/controls.css";
import "./ui/status.css";
import "./shell/shell.css";
import { render } from "preact";
import { installFeatures } from "./features/list.ts";
import { takeSetupLink } from "./onboarding/link.ts";
import { App, CannotStart, firstQueries } from "./shell/App.tsx";
import { allFeatures } from "./shell/features.ts";
import { watchPresence } from "./shell/presence.ts";
import { whyUnsupported } from "./shell/support.ts";
import { registerWorker } from "./shell/update.ts";
import { openWith } from "./ui/opening.ts";

installFeatures(allFeatures);

const root = document.getElementById("app")!;
const reason = whyUnsupported();
if (reason) {
  render(<CannotStart reason={reason} />, root);
} else {
  takeSetupLink();
  addEventListener("hashchange", takeSetupLink);
  watchPresence();
  void openWith(firstQueries, () => render(<App />, root));
  // Without a worker the app still runs online, and Settings says that notifications are unavailable.
  registerWorker().catch(() => {});
}
