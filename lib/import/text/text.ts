import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatBytes } from '../../text/format';
import { UnreadableInput } from '../saved';
import { gunzip, inPieces, isGzip, peek, type Chunks } from './bytes';
import { limits } from './limits';

const signatures: [number[], string][] = [
  [[0x50, 0x4b, 0x03, 0x04], 'a zip archive; unpack it first'],
  [[0x28, 0xb5, 0x2f, 0xfd], 'compressed with zstd; unpack it first'],
  [[0xfd, 0x37, 0x7a, 0x58], 'compressed with xz; unpack it first'],
  [[0x89, 0x50, 0x4e, 0x47], 'an image, not text'],
  [[0xff, 0xd8, 0xff], 'an image, not text'],
  [[0x25, 0x50, 0x44, 0x46], 'a PDF, not text'],
];

// eslint-disable-next-line no-control-regex -- these are what text does not hold
const notText = /[\x00-\x06\x0e-\x1a\x1c-\x1f\ufffd]/g;
const lineEnd = /\r{0,2}\n|\r/;

/** In a bundle this is ordinary, and not worth a note. */
export class EmptyInput extends UnreadableInput {}

type Meter = (chunks: Chunks) => Chunks;

export function unreadable(name: string, cause: string): UnreadableInput {
  return new UnreadableInput(`Cannot read ${name}: ${cause}.`);
}

function binaryForm(head: Uint8Array, encoding: string): string | null {
  const known = signatures.find(([bytes]) => bytes.every((byte, at) => head[at] === byte));
  if (known) return known[1];
  const text = new TextDecoder(encoding).decode(head, { stream: true });
  return (text.match(notText)?.length ?? 0) > text.length / 8
    ? 'binary, or UTF-16 with no byte order mark'
    : null;
}

async function* decoded(name: string, chunks: Chunks, notes: string[], meter?: Meter): AsyncIterable<string> {
  let { head, all, close } = await peek(inPieces(chunks));
  let damaged = false;
  if (isGzip(head)) {
    const onStop = (why: 'damaged' | 'too-large'): void => {
      damaged = why === 'damaged';
      notes.push(
        damaged
          ? `${name} is cut short or damaged, and was read as far as it could be decompressed.`
          : `Only the first ${formatBytes(limits.decompressedBytes)} of ${name} were decompressed.`,
      );
    };
    const unpacked = gunzip(all, onStop);
    ({ head, all, close } = await peek(inPieces(meter?.(unpacked) ?? unpacked)));
  }
  if (head.length === 0)
    throw damaged
      ? unreadable(name, 'its gzip data is damaged')
      : new EmptyInput(`Cannot read ${name}: it is empty.`);

  const encoding = getBOMEncoding(head) ?? 'utf-8';
  const refusal = binaryForm(head, encoding);
  if (refusal) {
    // An archive gives its next file only when this one is let go.
    await close();
    throw unreadable(name, `it is ${refusal}`);
  }
  const decoder = new TextDecoder(encoding);
  // Decoding is several times faster when no character can be cut in two, as between ASCII bytes.
  const wholeDecoder = new TextDecoder(encoding, { ignoreBOM: true });
  let startsWhole = false;
  for await (const chunk of all) {
    const endsWhole = encoding === 'utf-8' && (chunk.at(-1) ?? 0x80) < 0x80;
    yield startsWhole && endsWhole ? wholeDecoder.decode(chunk) : decoder.decode(chunk, { stream: true });
    startsWhole = endsWhole;
  }
  // The decoder is not flushed: all that it can still hold is a character that was cut in two.
}

/** The file's lines, a batch at a time. No line is held beyond the size of a whole document. */
export async function* linesOf(
  name: string,
  chunks: Chunks,
  notes: string[],
  meter?: Meter,
): AsyncIterable<string[]> {
  let open = '';
  let opening = '';
  let returns = '';
  for await (const piece of decoded(name, chunks, notes, meter)) {
    opening ||= piece.slice(0, 1);
    const text = returns + piece;
    // The line feed that belongs to these may be in the next piece.
    returns = text.endsWith('\r\r') ? '\r\r' : text.endsWith('\r') ? '\r' : '';
    const lines = text.slice(0, text.length - returns.length).split(text.includes('\r') ? lineEnd : '\n');
    lines[0] =
      open.length > (/^[[{]/.test(opening) ? limits.large.chars : limits.documentChars)
        ? open
        : open + lines[0];
    open = lines.pop() ?? '';
    yield lines;
  }
  if (open) yield [open];
}
