import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { formatName, formatVersion, type Recording } from './format';

export async function writeRecording(path: string, recording: Recording): Promise<void> {
  await pipeline(
    linesOf(recording),
    createGzip({ level: constants.Z_BEST_COMPRESSION }),
    createWriteStream(path),
  );
}

/** The bytes of a recording's file. */
export function packRecording(recording: Recording): Promise<Buffer> {
  return pipeline(Readable.from(linesOf(recording)), createGzip(), buffer);
}

function* linesOf({ header, observations }: Recording): Generator<string> {
  yield `${JSON.stringify({ format: formatName, version: formatVersion, ...header })}\n`;
  for (const observation of observations) yield `${JSON.stringify(observation)}\n`;
}
