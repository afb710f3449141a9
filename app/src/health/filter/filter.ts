// Streams an export through its filter and gzip.
import { AppleFilter } from "./apple.ts";
import { AutoFilter } from "./auto.ts";
import { hastenCollection, release } from "./memory.ts";
import { MAX_PARTS, PART_SIZE } from "./parts.ts";
import { type Filter, ForeignFile, type Selection, Selector } from "./selection.ts";
import { listZip, MAX_SIZE, openEntry, streamBlob } from "./zip.ts";

/** Small, so that little is alive at each garbage collection and the heap has no cause to grow. */
const TEXT_PIECE = 8 << 10;
/** Of the export, in bytes. */
const COLLECT_EVERY = 2 << 20;

export interface Filtered {
  /** What was kept, as one gzip stream. */
  gzip: Blob;
  /** Records kept, by metric. */
  kept: Record<string, number>;
  /** Records withheld because their day could not be read. */
  undated: number;
}

type Bytes = ReadableStream<Uint8Array<ArrayBuffer>>;
type Progress = (fraction: number) => void;

/** Keeps what is selected of a zip, an XML file or a JSON file, whatever it is called. */
export async function filterExport(file: Blob, selection: Selection, progress: Progress): Promise<Filtered> {
  if ((await file.slice(0, 2).text()) !== "PK") {
    if (file.size > MAX_SIZE)
      throw new Error("The file is larger than the limit of 32 GiB. No real export is.");
    return filterDocument(streamBlob(file), file.size, selection, progress);
  }
  // Apple translates the export's name, so it is found by its content. It is the largest XML file.
  const entries = (await listZip(file)).toSorted((a, b) => b.size - a.size);
  const named = (pattern: RegExp) =>
    entries.filter(({ name }) => pattern.test(name) && !/(^|\/)\.[^/]*$/.test(name));
  const json = named(/\.json$/i);
  for (const entry of [...named(/\.xml$/i), ...(json.length === 1 ? json : [])]) {
    try {
      return await filterDocument(await openEntry(file, entry), entry.size, selection, progress);
    } catch (error) {
      if (!(error instanceof ForeignFile)) throw error;
    }
  }
  throw new ForeignFile(
    json.length > 1
      ? "The zip holds several JSON files. Unzip it, and share them one at a time."
      : "The zip holds neither Apple Health's export.xml nor Health Auto Export's JSON.",
  );
}

async function filterDocument(
  bytes: Bytes,
  size: number,
  selection: Selection,
  progress: Progress,
): Promise<Filtered> {
  const selector = new Selector(selection);
  const gzip = new CompressionStream("gzip");
  const writer = gzip.writable.getWriter();
  const encoder = new TextEncoder();
  const feed = async () => {
    let filter: Filter | undefined;
    for await (let text of decode(bytes, size, progress)) {
      if (!filter) text = text.trimStart();
      if (!text) continue;
      const out = (filter ??= chooseFilter(text, selector)).push(text);
      if (out) await writer.write(encoder.encode(out));
    }
    if (!filter) throw new ForeignFile("The file is empty.");
    await writer.write(encoder.encode(filter.end()));
    await writer.close();
  };
  const [compressed] = await Promise.all([gather(gzip.readable), feed()]);
  return { gzip: compressed, kept: selector.kept, undated: selector.undated };
}

function chooseFilter(start: string, selector: Selector): Filter {
  if (start.slice(0, 4).includes("\0"))
    throw new ForeignFile("This is not UTF-8 text. Pick the file as it was exported.");
  if (start.startsWith("<")) return new AppleFilter(selector);
  if (start.startsWith("{")) return new AutoFilter(selector);
  throw new ForeignFile(
    "This is not a health export. Use Apple Health's export.zip, or Health Auto Export's JSON (not its CSV).",
  );
}

async function* decode(bytes: Bytes, size: number, progress: Progress): AsyncGenerator<string> {
  const reader = bytes.getReader();
  const decoder = new TextDecoder();
  try {
    for (let done = 0; ;) {
      const { value } = await reader.read().catch(() => {
        throw new Error("The file is damaged, or can no longer be read. Export it again.");
      });
      if (!value) return;
      if ((done += value.length) > size)
        throw new Error("The zip expands past the size that it states. Export it again.");
      progress(done / size);
      if (done % COLLECT_EVERY < value.length) hastenCollection();
      for (let at = 0; at < value.length; at += TEXT_PIECE)
        yield decoder.decode(value.subarray(at, at + TEXT_PIECE), { stream: true });
      release(value);
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** Gathers the output in a blob, which a browser keeps outside the page's memory. */
async function gather(gzip: Bytes): Promise<Blob> {
  const pieces: Blob[] = [];
  let pending: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const reader = gzip.getReader();
  for (let chunk; (chunk = (await reader.read()).value);) {
    if ((size += chunk.length) > MAX_PARTS * PART_SIZE)
      throw new Error(
        "That is more than can be sent at once (86 MB compressed). Choose fewer days or metrics.",
      );
    pending.push(chunk);
    if (size < (pieces.length + 1) * PART_SIZE) continue;
    pieces.push(new Blob(pending));
    pending.forEach(release);
    pending = [];
  }
  return new Blob([...pieces, ...pending]);
}
