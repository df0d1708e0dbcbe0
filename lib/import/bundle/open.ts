import { formatBytes } from '../../text/format';
import { gunzip, inPieces, isGzip, peek, type Chunks } from '../text/bytes';
import { unreadable } from '../text/text';
import { bundleLimits, type Budget } from './budget';
import type { Entries, Entry } from './entry';
import { isTar, tarEntries } from './tar';
import { isZip, zipEntries } from './zip';

export type Opened = { entries: Entries } | { chunks: Chunks };

async function blobOf(name: string, chunks: Chunks): Promise<Blob> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > bundleLimits.streamedZipBytes) {
      const limit = formatBytes(bundleLimits.streamedZipBytes);
      throw unreadable(name, `it is a zip archive of more than ${limit}; give it as a file of its own`);
    }
    parts.push(new Uint8Array(chunk));
  }
  return new Blob(parts);
}

/** Whether gzip data opens with a tar header. */
async function holdsTar(head: Uint8Array): Promise<boolean> {
  async function* start(): Chunks {
    yield await Promise.resolve(head);
  }
  const inner = await peek(gunzip(start(), () => undefined));
  await inner.close();
  return isTar(inner.head);
}

/** Tells an archive from any other file by its first bytes, whatever it is called. */
export async function openEntry(name: string, entry: Entry, budget: Budget): Promise<Opened> {
  const { head, all, close } = await peek(entry.open());
  if (isZip(head)) {
    if (!entry.blob) return { entries: zipEntries(await blobOf(name, all)) };
    await close();
    return { entries: zipEntries(await entry.blob()) };
  }
  if (isTar(head)) return { entries: tarEntries(all) };
  if (!isGzip(head) || !(await holdsTar(head))) return { chunks: all };
  // The tar reader notices where damaged data ends, and the budget bounds the rest.
  return { entries: tarEntries(budget.metered(gunzip(inPieces(all), () => undefined, Infinity))) };
}
