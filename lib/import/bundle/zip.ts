import type { FileEntry } from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { Chunks } from '../text/bytes';
import { chunksIn, type Entry } from './entry';

export function isZip(head: Uint8Array): boolean {
  return String.fromCharCode(...head.subarray(0, 4)) === 'PK\x03\x04';
}

function contentOf(entry: FileEntry): Chunks {
  let fail: (error: unknown) => void = () => undefined;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (fail = (error) => controller.error(error)),
  });
  entry.getData(writable).catch(fail);
  return chunksIn(readable);
}

/** The regular files, each inflated only as it is read. */
export async function* zipEntries(archive: Blob): AsyncIterable<Entry> {
  // This build of the library has no workers or WebAssembly, and only a zip archive pays for loading it.
  const { BlobReader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  const reader = new ZipReader(new BlobReader(archive), { useWebWorkers: false });
  for await (const entry of reader.getEntriesGenerator()) {
    if (entry.directory || entry.symlink) continue;
    const path = entry.filename.replaceAll('\\', '/');
    yield { path, size: entry.uncompressedSize, open: () => contentOf(entry) };
  }
}
