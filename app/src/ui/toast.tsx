import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";

const SHOW_MS = 3000;
const SHOW_ERROR_MS = 8000;

const current = signal<ComponentChild>("");
let timer: ReturnType<typeof setTimeout> | undefined;

/** Shows, and reads out, a short message that needs no answer. */
export function toast(message: ComponentChild, ms = SHOW_MS) {
  current.value = message;
  clearTimeout(timer);
  timer = setTimeout(() => (current.value = ""), ms);
}

export const errorText = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Runs an action, and tells the owner if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(errorText(error), SHOW_ERROR_MS);
  }
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {current.value && <p class="toast">{current.value}</p>}
    </div>
  );
}
