import { signal } from "@preact/signals";
import { JOIN_MARK, JOIN_PATH, joinLink } from "../devices/link.ts";
import { navigate } from "../ui/router.ts";

export const RELAY_PATH = "/settings/relay";

/** The setup string that the app was opened with, if it was. It is used only once the owner taps Connect. */
export const setupLink = signal("");

/** Takes the relay key, or an invitation, out of the address bar and the browser's history. */
export function takeSetupLink() {
  if (location.hash.startsWith(JOIN_MARK)) {
    joinLink.value = location.href;
    navigate(JOIN_PATH, { replace: true });
  }
  if (!location.hash.startsWith("#key=")) return;
  setupLink.value = location.href;
  navigate(RELAY_PATH, { replace: true });
}
