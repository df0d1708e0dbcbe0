import { existsSync } from 'node:fs';
import type { ControllerKey } from '../../lib/observations/key';
import { reportOf } from '../feed/report';
import { HistoryFeed } from '../history/history-feed';
import type { Past } from '../history/open';
import type { Recording } from '../recording/format';
import { hasController, narrowToControllers } from '../recording/narrow';
import { packRecording } from '../recording/write';
import { reasonOf } from '../system/errors';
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
import { historyPathOf, nothingConfigured, openSource, type ClusterSource } from './source';
import { answerTo } from './status/answer';
import { parseTarget, type Target } from './status/target';

/** Writes one recording of the cluster, or of a part of another recording. */
export async function exportRecording(
  named: string | undefined,
  flags: ExportFlags,
  invocation: Invocation,
): Promise<number> {
  const { output, force = false } = flags;
  const target = named === undefined ? null : parseTarget(named);
  await checkDestination(output, force);
  const source = await openSource(flags, invocation);
  if (!source) throw new CommandError(`${nothingConfigured}.`);

  const recording =
    source.kind === 'recording'
      ? narrowToControllers(source.recording, matcherOf(target))
      : await recordCluster(source, target, flags, invocation);
  if (!recording) return exitCodeOfSignal(invocation.signal);
  if (target && !hasController(recording))
    throw new CommandError(`There is no ${target.kind ?? 'workload'} named "${target.name}" to export.`);

  await writeWhole(output, await packRecording(recording), force);
  const done = `Wrote ${output}. Open it with ${commandName(invocation)} --replay FILE.`;
  invocation.out(sentence('', done, invocation.isTerminal));
  return exitCodes.ok;
}

function matcherOf(target: Target | null): (key: ControllerKey) => boolean {
  return (key) => {
    const [, kind, name] = key.split('/');
    return !target || (name === target.name && (target.kind ?? kind) === kind);
  };
}

async function recordCluster(
  source: ClusterSource,
  target: Target | null,
  flags: ExportFlags,
  invocation: Invocation,
): Promise<Recording | null> {
  const { scope } = source;
  const { connection, namespaces } = scope;
  const past = await storedPast(historyPathOf(source, flags, invocation), invocation);
  const feed = new HistoryFeed({ cluster: connection.name, namespaces }, past);
  const { listOnce } = await import('./status/list-once');
  const wanted = matcherOf(target);
  try {
    const moment = await listOnce({ ...scope, only: target ?? undefined }, invocation.signal, feed);
    if (!moment) return null;
    const recording = feed.record(wanted);
    // Says why, where an empty file would pass for good news.
    if (!hasController(recording)) answerTo(reportOf(moment), target, namespaces);
    return recording;
  } catch (error) {
    const recording = feed.record(wanted);
    if (!past || !hasController(recording)) throw error;
    notify(invocation, `${reasonOf(error)} The recording holds what was known before that.`);
    return recording;
  }
}

async function storedPast(path: string | null, invocation: Invocation): Promise<Past | null> {
  try {
    return path !== null && existsSync(path) ? (await import('../history/open')).readPast(path) : null;
  } catch (error) {
    notify(invocation, `The stored history is left out: ${reasonOf(error)}.`);
    return null;
  }
}
