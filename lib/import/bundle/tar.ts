import { createTarDecoder } from 'modern-tar';
import type { Chunks } from '../text/bytes';
import { chunksIn, type Entry } from './entry';

export function isTar(head: Uint8Array): boolean {
  return /^ustar(?:\0| {2}\0)/.test(String.fromCharCode(...head.subarray(257, 265)));
}

/** The regular files, as they stream by. Throws where the archive is cut short or damaged. */
export async function* tarEntries(chunks: Chunks): AsyncIterable<Entry> {
  const iterator = chunks[Symbol.asyncIterator]();
  const source = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: (): void => void iterator.return?.().catch(() => undefined),
  });
  const reader = source.pipeThrough(createTarDecoder({ strict: true })).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const { header, body } = next.value;
      if (header.type === 'file') yield { path: header.name, size: header.size, open: () => chunksIn(body) };
      // The decoder waits until each body is read or given up.
      if (!body.locked) await body.cancel();
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
