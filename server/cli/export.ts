import { plural } from '../../lib/text/format';
import { refuseFuture } from '../feed/past';
import { packed } from '../recording/write';
import { checkDestination, writeWhole } from './export-file';
import type { ExportFlags } from './flags';
import {
  CommandError,
  commandName,
  exitCodeOfSignal,
  exitCodes,
  notify,
  type Invocation,
} from './invocation';
import { sentence } from './page';
import { selectorFor, withPast } from './past';
import { nothingConfigured, openSource } from './source';
import { parseTarget } from './status/target';

/** Writes one recording of the cluster, or of a part of another recording. */
export async function exportRecording(
  named: string | undefined,
  flags: ExportFlags,
  invocation: Invocation,
): Promise<number> {
  const { output, force = false, at = null, dataDir } = flags;
  const target = named === undefined ? null : parseTarget(named);
  await checkDestination(output, force);
  const source = await openSource(flags, invocation);
  if (!source) throw new CommandError(`${nothingConfigured}.`);
  if (source.kind === 'cluster') refuseFuture(at ?? 0, Date.now());

  const leftOut = await withPast(source, target, { dataDir }, invocation, async (past) => {
    const { header, text, controllers, runsLeftOut } = await past.export({ only: selectorFor(target), at });
    if (target && controllers === 0)
      throw new CommandError(`There is no ${target.kind ?? 'workload'} named "${target.name}" to export.`);
    await writeWhole(output, packed(header, text), force, invocation.signal);
    return runsLeftOut;
  });
  if (leftOut === null) return exitCodeOfSignal(invocation.signal);
  if (leftOut > 0) {
    const advice = target
      ? 'Use --at to keep those around a time.'
      : 'Name one workload to get more of its runs.';
    notify(
      invocation,
      `The history is too large for one export, which leaves out ${plural(leftOut, 'past run')}. ${advice}`,
    );
  }
  const done = `Wrote ${output}. Open it with ${commandName(invocation)} --replay FILE.`;
  invocation.out(sentence('', done, invocation.isTerminal));
  return exitCodes.ok;
}
