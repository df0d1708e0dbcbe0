import type { Chunks } from '../text/bytes';

/** A file that was named, or one inside a folder or an archive. */
export interface Entry {
  /** With forward slashes. */
  path: string;
  /** As its folder or archive declares it; 0 if unknown. */
  size: number;
  /** Called at most once, and before the next entry is asked for. */
  open(): Chunks;
  /** For a file that can be read out of order, which a zip archive needs. */
  blob?(): Promise<Blob>;
}

export type Entries = AsyncIterable<Entry> | Iterable<Entry>;

/** Not every browser can iterate a stream. */
export async function* chunksIn(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
