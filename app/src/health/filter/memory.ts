/** Safari has `transfer` from 17.4 on. Before that, the collector does this work. */
type Detachable = ArrayBuffer & { transfer?(length: number): ArrayBuffer };

/**
 * Frees the memory behind bytes at once, unless they share it. The collector lets tens of megabytes of dead buffers
 * pile up before it runs, and a phone ends a page that takes too much.
 */
export function release(bytes: Uint8Array<ArrayBuffer>): void {
  if (bytes.byteLength === bytes.buffer.byteLength) (bytes.buffer as Detachable).transfer?.(0);
}
