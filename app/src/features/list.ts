// The features that are running. Only the shell names them, so code that they share need not import them.
import type { Feature } from "./feature.ts";

/** In the order of their tabs, sections and rows. Empty while modules load: read it inside functions. */
export let features: readonly Feature[] = [];

/** Called once, by the page and by the service worker, before anything else runs. */
export function installFeatures(all: readonly Feature[]) {
  features = all;
}

/** The features that serve an owner, or a guest. */
export const featuresFor = ({ guest }: { guest?: unknown }) =>
  features.filter(({ guests }) => guests || !guest);
