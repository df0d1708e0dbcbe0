import { readFile, stat } from 'node:fs/promises';
import { constants, gunzipSync } from 'node:zlib';
import { codeOf, reasonOf } from '../system/errors';
import { RecordingError } from './format';

export interface Unpacked {
  content: Buffer;
  /** The file ends before its gzip stream does. */
  cutShort: boolean;
}

/** Decompresses as much of the file as there is, refusing to grow past `maxBytes`. */
export async function unpack(path: string, maxBytes: number): Promise<Unpacked> {
  const packed = await readPacked(path, maxBytes);
  if (packed[0] !== 0x1f || packed[1] !== 0x8b) throw notARecording(path);
  try {
    return gunzip(packed, maxBytes);
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(path, maxBytes);
    throw new RecordingError(`${path} is damaged and cannot be unpacked: ${reasonOf(error)}.`);
  }
}

export function notARecording(path: string): RecordingError {
  return new RecordingError(`${path} is not a whyz recording.`);
}

function tooLarge(path: string, maxBytes: number): RecordingError {
  return new RecordingError(
    `${path} is too large: a recording may unpack to ${maxBytes / 2 ** 20} MiB at most.`,
  );
}

async function readPacked(path: string, maxBytes: number): Promise<Buffer> {
  const unreadable = (error: unknown): never => {
    throw new RecordingError(`Cannot read the recording ${path}: ${reasonOf(error)}.`);
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) unreadable('it is not a file');
  if (stats.size > maxBytes) throw tooLarge(path, maxBytes);
  return readFile(path).catch(unreadable);
}

function gunzip(packed: Buffer, maxOutputLength: number): Unpacked {
  try {
    return { content: gunzipSync(packed, { maxOutputLength }), cutShort: false };
  } catch (error) {
    if (codeOf(error) !== 'Z_BUF_ERROR') throw error;
    const content = gunzipSync(packed, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
    return { content, cutShort: true };
  }
}
