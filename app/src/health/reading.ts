// Runs the filter in a worker, and queues what it keeps. The work outlives the screen that started it.
import { signal } from "@preact/signals";
import { write } from "../storage/db.ts";
import { records } from "../storage/records.ts";
import type { Agent } from "../storage/schema.ts";
import type { Filtered } from "./filter/filter.ts";
import { firstDay } from "./filter/selection.ts";
import type { Job, Update } from "./health.worker.ts";
import { wakeSender } from "./sender.ts";
import { storeShare } from "./staging.ts";

export interface Choice {
  /** Keys from metrics.json. */
  metrics: string[];
  /** Days up to today, or 0 for all. */
  days: number;
}

/** What the owner last shared with each agent. */
export const choices = records<Choice>("health-choice");

/** The file that is being read, if any. */
export const reading = signal<{ progress: number; cancel(): void } | undefined>(undefined);
/** Why the last file was not shared. */
export const failure = signal("");

/** Resolves to undefined if the owner cancels. */
function filterInWorker(job: Job): Promise<Filtered | undefined> {
  const worker = new Worker("health.worker.js");
  return new Promise<Filtered | undefined>((resolve, reject) => {
    const cancel = () => resolve(undefined);
    reading.value = { progress: 0, cancel };
    worker.addEventListener("message", ({ data }: MessageEvent<Update>) => {
      if ("progress" in data) reading.value &&= { progress: data.progress, cancel };
      else if ("error" in data) reject(new Error(data.error));
      else resolve(data.filtered);
    });
    worker.addEventListener("error", () =>
      reject(new Error("The file could not be read. Reopen the app, and try again.")),
    );
    worker.postMessage(job, {});
  }).finally(() => {
    worker.terminate();
    reading.value = undefined;
  });
}

/** Reports whether anything was queued. */
export async function shareFile(agent: Agent, file: Blob, choice: Choice): Promise<boolean> {
  const selection = { metrics: choice.metrics, from: firstDay(choice.days, new Date()) };
  const filtered = await filterInWorker({ file, selection });
  if (!filtered) return false;
  if (Object.keys(filtered.kept).length === 0) {
    throw new Error(
      filtered.undated
        ? "The file's dates are not written like 2024-03-01, so nothing was sent. Export it with the Gregorian calendar."
        : "The file has none of the chosen metrics in those days, so nothing was sent. Choose more, or export again.",
    );
  }
  await write((tx) => choices.put(tx, agent.id, "", choice));
  await storeShare(agent, selection, filtered);
  await wakeSender();
  return true;
}
