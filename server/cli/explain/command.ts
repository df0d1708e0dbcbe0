import { explain } from '../../../lib/explain/explain';
import type { SavedFile } from '../../../lib/import/saved';
import type { ExplainFlags } from '../flags';
import { CommandError, exitCodeOfSignal, exitCodes, wantsColour, type Invocation } from '../invocation';
import { terminalJson } from '../json';
import { explanationText } from './explanation-text';
import { readPath } from './read-path';

/** Diagnoses saved logs and kubectl output. */
export async function explainFiles(
  paths: string[],
  flags: ExplainFlags,
  invocation: Invocation,
): Promise<number> {
  if (flags.firstWork?.trim() === '') throw new CommandError('--first-work needs the text of a log line.');
  // Parsing holds the thread, so a handler would hear of a signal only afterwards. There is nothing to tidy up.
  invocation.releaseSignals?.();
  const files: SavedFile[][] = [];
  try {
    for (const path of new Set(paths)) files.push(await readPath(path, invocation));
  } catch (error) {
    if (invocation.signal.aborted) return exitCodeOfSignal(invocation.signal);
    throw error;
  }
  const { explanation } = explain(files.flat(), { firstWork: flags.firstWork });
  invocation.out(
    flags.json ? terminalJson(explanation) : explanationText(explanation, wantsColour(invocation)),
  );
  return exitCodes.ok;
}
