/** Small enough that even a piece which unpacks to far more is parsed without a stutter. */
const pieceBytes = 32 * 1024;
const readBytes = 1024 * 1024;
const turnMs = 30;

/** A timer would do, but a background tab slows timers to one a second. */
function letThePageDraw(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** The bytes of a file, with pauses in which the page answers. `onProgress` hears how many were taken. */
export async function* chunksOf(
  content: Blob,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  let turnBegan = performance.now();
  for (let start = 0; start < content.size; start += readBytes) {
    const bytes = new Uint8Array(await content.slice(start, start + readBytes).arrayBuffer());
    for (let offset = 0; offset < bytes.length; offset += pieceBytes) {
      if (performance.now() - turnBegan > turnMs) {
        onProgress(start + offset);
        await letThePageDraw();
        turnBegan = performance.now();
      }
      signal.throwIfAborted();
      yield bytes.subarray(offset, offset + pieceBytes);
    }
  }
}
