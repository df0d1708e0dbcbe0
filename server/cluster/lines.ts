import { StringDecoder } from 'node:string_decoder';

const HALF_A_CHARACTER = /[\uD800-\uDBFF]$/;

/**
 * Yields the lines that each chunk completes, without their line ends. A longer line is cut after
 * `maxLineLength` characters and marked with `…`; its rest is dropped as it arrives.
 */
export async function* readLines(
  stream: AsyncIterable<Buffer | string>,
  maxLineLength: number,
): AsyncIterable<string[]> {
  const decoder = new StringDecoder('utf8');
  let unfinished = '';

  function append(text: string): void {
    // Two spare characters tell a full line that ends in \r from one that is too long.
    unfinished += text.slice(0, maxLineLength + 2 - unfinished.length);
  }

  function finish(): string {
    const line = unfinished.endsWith('\r') ? unfinished.slice(0, -1) : unfinished;
    unfinished = '';
    if (line.length <= maxLineLength) return line;
    return `${line.slice(0, maxLineLength).replace(HALF_A_CHARACTER, '')}…`;
  }

  for await (const chunk of stream) {
    const lines: string[] = [];
    for (const [index, piece] of decoder.write(chunk).split('\n').entries()) {
      if (index > 0) lines.push(finish());
      append(piece);
    }
    if (lines.length > 0) yield lines;
  }
  append(decoder.end());
  if (unfinished) yield [finish()];
}
