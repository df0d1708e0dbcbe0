import { createWriteStream } from 'node:fs';
import { pipeline as connect, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import type { Observation } from '../../lib/observations/observation';
import { formatName, formatVersion, type Recording, type RecordingHeader } from './format';

const chunkLength = 128 * 1024;

/** JSON lines, several at a time. */
export function* linesOf(observations: Iterable<Observation>): Generator<string> {
  let chunk = '';
  for (const observation of observations) {
    chunk += `${JSON.stringify(observation)}\n`;
    if (chunk.length < chunkLength) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk !== '') yield chunk;
}

/** The bytes of a recording's file, made as they are read. */
export function packed(
  header: RecordingHeader,
  text: AsyncIterable<string> | Iterable<string>,
  level: number = constants.Z_DEFAULT_COMPRESSION,
): Readable {
  async function* whole(): AsyncGenerator<string> {
    yield `${JSON.stringify({ format: formatName, version: formatVersion, ...header })}\n`;
    yield* text;
  }
  // A failure destroys the last stream too, where its reader meets it.
  return connect(Readable.from(whole(), { highWaterMark: 2 }), createGzip({ level }), () => undefined);
}

export async function writeRecording(path: string, { header, observations }: Recording): Promise<void> {
  await pipeline(
    packed(header, linesOf(observations), constants.Z_BEST_COMPRESSION),
    createWriteStream(path),
  );
}
