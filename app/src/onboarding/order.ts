// The steps of the first run, in order.
import type { Lazy } from "../features/feature.ts";
import { features } from "../features/list.ts";
import { write } from "../storage/db.ts";
import { navigate } from "../ui/router.ts";
import { firstRunStep } from "./progress.ts";

export const featureSteps = () =>
  new Map<string, Lazy<{ next(): void }>>(
    features.flatMap((feature) => feature.firstRunStep ?? []).map((load, i) => [`feature ${i}`, load]),
  );

export const allSteps = () => [
  "welcome",
  ...featureSteps().keys(),
  "hook",
  "pair",
  "notifications",
  "sample",
  "done",
];

export async function goTo(step: string) {
  await write((tx) => firstRunStep.put(tx, step));
  navigate("/", { replace: true });
  scrollTo(0, 0);
}
