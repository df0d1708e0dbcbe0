import type { Attempt } from '../attempt/attempt';
import { isInCharge } from '../attempt/election';
import type { Lane } from '../attempt/lanes';
import { arrivalRate } from '../attempt/slow-sync';
import { gist } from '../rules/kit/shorten';
import { inferred, measured, unknown, type Based } from '../view/basis';
import type { SyncDetail } from '../view/detail';
import type { SyncProgress } from '../view/entry';

function whyUnseen({ run, election, sync, lines, crashed }: Attempt): Based<never> {
  if (!run) return unknown('No process has started yet.');
  const log = run.signals.log;
  if (log?.available === false && lines.length === 0) return unknown(log.why, log.remedy);
  if (!isInCharge(election)) return unknown('A replica starts its control loops only once it leads.');
  if (crashed) return unknown('It ended without logging the start of any informer.');
  if (run.logReadAt === null) return unknown('Its log has not been read yet.');
  const why =
    sync.state === 'synced'
      ? 'Its log says that it synced, but names no informer.'
      : 'Its log says nothing about informers, or no longer holds its start.';
  return unknown(why, { text: 'A client-go controller names each informer at log verbosity 3 (-v=3).' });
}

function based<Value>(attempt: Attempt, value: (lanes: Lane[]) => Value): Based<Value> {
  const { lanes, inferredFrom } = attempt.sync;
  if (lanes.length === 0) return whyUnseen(attempt);
  if (
    attempt.progress === 'standby' &&
    attempt.sync.state === 'pending' &&
    !lanes.some((lane) => lane.failure)
  ) {
    return unknown('This standby warms its caches, but logs no end to that until it leads.');
  }
  return inferredFrom ? inferred(value(lanes), inferredFrom) : measured(value(lanes), 'its log and /readyz');
}

function shortError({ error }: Lane): string | null {
  return error === null ? null : gist(error, 300);
}

export function syncProgress(attempt: Attempt): Based<SyncProgress> {
  return based(attempt, (lanes) => {
    const pending = lanes.filter((lane) => lane.state !== 'synced');
    return {
      started: lanes.length,
      synced: lanes.length - pending.length,
      pending: pending.map((lane) => ({ loop: lane.loop, source: lane.source, error: shortError(lane) })),
    };
  });
}

function objectsOf({ answers }: Attempt, source: string): Based<number> | null {
  const answer = answers.objectCounts.get(source);
  if (!answer) return null;
  return answer.count === null
    ? unknown(answer.unavailable ?? 'It could not be counted.')
    : measured(answer.count, 'the API server, across all namespaces');
}

export function syncDetail(attempt: Attempt): Based<SyncDetail> {
  return based(attempt, (lanes) => {
    // A source that merely did not time out is known to have synced only from then on.
    const knownSyncedAt = (lane: Lane): number | null =>
      lane.syncedAt ?? (lane.state === 'synced' ? (attempt.sync.timeout?.at ?? null) : null);
    const moments = new Set(lanes.flatMap((lane) => [lane.startedAt, knownSyncedAt(lane) ?? lane.startedAt]));
    return {
      lanes: lanes.map((lane) => {
        const { loop, source, state, startedAt, failingSince, listedAt, syncedAt } = lane;
        return {
          loop,
          source,
          state,
          startedAt,
          failingSince,
          listedAt,
          syncedAt,
          error: shortError(lane),
          objects: objectsOf(attempt, source),
        };
      }),
      arrivingPerSecond: arrivalRate(attempt, attempt.sync),
      steps: [...moments]
        .sort((a, b) => a - b)
        .map((at) => ({
          at,
          started: lanes.filter((lane) => lane.startedAt <= at).length,
          synced: lanes.filter((lane) => (knownSyncedAt(lane) ?? Infinity) <= at).length,
        })),
    };
  });
}
