import { limits } from './limits';

export type Chunks = AsyncIterable<Uint8Array>;

/** Small pieces bound what one step of decompression or decoding can hold. */
const pieceBytes = 32 * 1024;
const headBytes = 4096;

export async function* inPieces(chunks: Chunks): Chunks {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += pieceBytes) yield chunk.subarray(at, at + pieceBytes);
  }
}

/** The first bytes, and the whole stream again. `close` is for a caller that does not read on. */
export async function peek(
  chunks: Chunks,
): Promise<{ head: Uint8Array; all: Chunks; close: () => Promise<unknown> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  const head = new Uint8Array(headBytes);
  let size = 0;
  while (size < headBytes) {
    const next = await iterator.next();
    if (next.done) break;
    const part = next.value.subarray(0, headBytes - size);
    head.set(part, size);
    size += part.length;
    taken.push(next.value);
  }
  async function* all(): Chunks {
    try {
      yield* taken;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head: head.subarray(0, size), all: all(), close: async () => iterator.return?.() };
}

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Yields as much as can be decompressed, and calls `onStop` if that is not all of it. */
export async function* gunzip(
  chunks: Chunks,
  onStop: (why: 'damaged' | 'too-large') => void,
  mostBytes: number = limits.decompressedBytes,
): Chunks {
  const { readable, writable } = new DecompressionStream('gzip');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const read = (): Promise<Uint8Array | 'ended' | 'damaged'> =>
    reader.read().then(
      ({ value }) => value ?? 'ended',
      () => 'damaged',
    );
  let pending = read();
  let size = 0;

  // Node's stream queues thousands of chunks, so more is written only once all output is taken.
  async function* drain(...until: Promise<null>[]): AsyncGenerator<Uint8Array, boolean> {
    for (;;) {
      const output = await Promise.race([pending, ...until]);
      if (output === null) return true;
      if (output === 'damaged') onStop(output);
      if (typeof output === 'string') return false;
      size += output.length;
      if (size > mostBytes) {
        onStop('too-large');
        return false;
      }
      yield output;
      pending = read();
    }
  }

  // A failed write shows as a failed read.
  const nothing = (): null => null;
  try {
    for await (const chunk of chunks) {
      if (!(yield* drain(writer.write(new Uint8Array(chunk)).then(nothing, nothing)))) return;
    }
    writer.close().catch(nothing);
    yield* drain();
  } finally {
    reader.cancel().catch(nothing);
  }
}
