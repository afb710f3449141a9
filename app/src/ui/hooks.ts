import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { onChange, read, type ReadTx } from "../storage/db.ts";
import { primed } from "./opening.ts";

/** Something that is being loaded. */
export type Live<T> =
  | { state: "loading"; value?: undefined }
  | { state: "ready"; value: T }
  | { state: "failed"; value?: undefined; error: unknown; retry(): void };

/** Runs a query now, when `deps` change, and after each write by any tab or the service worker. */
export function useLive<T>(query: (tx: ReadTx) => Promise<T>, deps: unknown[] = []): Live<T> {
  const [live, setLive] = useState<Live<T>>(primed(query) ?? { state: "loading" });
  useLayoutEffect(() => {
    let active = true;
    let running = false;
    let stale = false;
    // A burst of writes costs one more run, not one each.
    async function run() {
      stale = running;
      if (running) return;
      running = true;
      const next = await read(query).then(
        (value): Live<T> => ({ state: "ready", value }),
        (error: unknown): Live<T> => ({ state: "failed", error, retry: run }),
      );
      running = false;
      if (!active) return;
      // An answer that is the same draws nothing, which spares the whole app at each write.
      setLive((old) =>
        old.state === "ready" && next.state === "ready" && old.value === next.value ? old : next,
      );
      if (stale) void run();
    }
    if (!primed(query)) void run();
    const unsubscribe = onChange(run);
    return () => {
      active = false;
      unsubscribe();
    };
  }, deps);
  return live;
}

/** The time, refreshed every `everyMs`. */
export function useNow(everyMs = 1000): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((n) => n + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

let ids = 0;

/** An element id. Preact's own repeat from one root to the next, and a sheet can be a root. */
export const useId = () => useState(() => `id-${ids++}`)[0];
