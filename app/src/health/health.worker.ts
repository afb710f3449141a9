// Filters an export away from the page's thread. Only this bundle holds the zip code.
import { type Filtered, filterExport } from "./filter/filter.ts";
import type { Selection } from "./filter/selection.ts";

export interface Job {
  file: Blob;
  selection: Selection;
}

export type Update = { progress: number } | { filtered: Filtered } | { error: string };

const tell = (update: Update) => postMessage(update, {});

addEventListener("message", async ({ data: { file, selection } }: MessageEvent<Job>) => {
  let shown = 0;
  function progress(fraction: number) {
    if (fraction < shown + 0.005) return;
    shown = fraction;
    tell({ progress: fraction });
  }
  try {
    tell({ filtered: await filterExport(file, selection, progress) });
  } catch (error) {
    tell({ error: error instanceof Error ? error.message : String(error) });
  }
});
