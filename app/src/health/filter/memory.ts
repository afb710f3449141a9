/** Safari has `transfer` from 17.4 on. Before that, the collector does this work. */
type Detachable = ArrayBuffer & { transfer?(length: number): ArrayBuffer };

/**
 * Frees the memory behind bytes at once, unless they share it. The collector lets tens of megabytes of dead buffers
 * pile up before it runs, and a phone ends a page that takes too much.
 */
export function release(bytes: Uint8Array<ArrayBuffer>): void {
  if (bytes.byteLength === bytes.buffer.byteLength) (bytes.buffer as Detachable).transfer?.(0);
}

/**
 * Has the collector run soon, for the copies that `release` cannot reach. It goes by how much has been allocated,
 * and a buffer that is never written to counts in full while it takes no memory.
 */
export function hastenCollection(): ArrayBuffer {
  return new ArrayBuffer(64 << 20);
}
