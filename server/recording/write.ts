import { createWriteStream } from 'node:fs';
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

function* linesOf({ header, observations }: Recording): Generator<string> {
  yield `${JSON.stringify({ format: formatName, version: formatVersion, ...header })}\n`;
  for (const observation of observations) yield `${JSON.stringify(observation)}\n`;
}
