import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { explain } from '../../../lib/explain/explain';
import { readSavedFile } from '../../../lib/import/text/read-file';
import { UnreadableInput, type SavedFile } from '../../../lib/import/saved';
import { reasonOf } from '../../system/errors';
import type { ExplainFlags } from '../flags';
import { CommandError, exitCodeOfSignal, exitCodes, wantsColour, type Invocation } from '../invocation';
import { terminalJson } from '../json';
import { explanationText } from './explanation-text';

/** Each read is a trip to another thread, so fewer are faster. */
const readBytes = 512 * 1024;

/** Diagnoses saved logs and kubectl output. */
export async function explainFiles(
  paths: string[],
  flags: ExplainFlags,
  invocation: Invocation,
): Promise<number> {
  if (flags.firstWork?.trim() === '') throw new CommandError('--first-work needs the text of a log line.');
  const files: SavedFile[] = [];
  try {
    for (const path of new Set(paths)) files.push(await readPath(path, invocation));
  } catch (error) {
    if (invocation.signal.aborted) return exitCodeOfSignal(invocation.signal);
    throw error;
  }
  const { explanation } = explain(files, { firstWork: flags.firstWork });
  invocation.out(
    flags.json ? terminalJson(explanation) : explanationText(explanation, wantsColour(invocation)),
  );
  return exitCodes.ok;
}

async function readPath(path: string, { signal, openInput }: Invocation): Promise<SavedFile> {
  const name = path === '-' ? 'standard input' : path;
  const stream = addAbortSignal(
    signal,
    path === '-' ? openInput() : createReadStream(path, { highWaterMark: readBytes }),
  );
  try {
    return await readSavedFile(name, stream);
  } catch (error) {
    throw error instanceof UnreadableInput
      ? error
      : new CommandError(`Cannot read ${name}: ${reasonOf(error)}.`);
  } finally {
    stream.destroy();
  }
}
