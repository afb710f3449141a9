// A new version is downloaded in the background, and takes over only when the owner says so or the app is closed.
import { signal } from "@preact/signals";
import { navigate } from "../ui/router.ts";

export const updateReady = signal(false);

/** Goes where a tapped notification leads. */
export function followNotifications() {
  navigator.serviceWorker?.addEventListener("message", ({ data }) => navigate(data.open));
}

export async function registerWorker() {
  const registration = await navigator.serviceWorker.register("sw.js");
  const look = () => (updateReady.value = Boolean(registration.waiting && registration.active));
  const watch = () => registration.installing?.addEventListener("statechange", look);
  registration.addEventListener("updatefound", watch);
  watch();
  look();
}

/** Reports whether there is a new version. */
export async function checkForUpdate(): Promise<boolean> {
  const registration = await navigator.serviceWorker?.getRegistration();
  await registration?.update().catch(() => {
    throw new Error("Can’t check for updates. Try again when you are online.");
  });
  return Boolean(registration?.installing ?? registration?.waiting);
}

/** Reloads, into the new version if one is ready. */
export async function applyUpdate() {
  const waiting = (await navigator.serviceWorker?.getRegistration())?.waiting;
  if (!waiting) return location.reload();
  waiting.addEventListener("statechange", () => waiting.state === "activated" && location.reload());
  waiting.postMessage("activate");
}
