import type { Attempt } from '../attempt/attempt';
import { isInCharge } from '../attempt/election';
import type { Informer } from '../attempt/informers';
import { arrivalRate, timeoutsBySource } from '../attempt/slow-sync';
import { gist } from '../rules/kit/shorten';
import { inferred, measured, unknown, type Based } from '../view/basis';
import type { SyncDetail } from '../view/detail';
import type { SyncProgress } from '../view/entry';
import { forecastOf, slowestFirst } from '../attempt/sync-forecast';
import { blameSync } from '../rules/kit/sync-blame';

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

function based<Value>(
  attempt: Attempt,
  all: Attempt[],
  valueOf: (informers: Informer[]) => Value,
): Based<Value> {
  const { informers, inferredFrom } = attempt.sync;
  if (informers.length === 0) return whyUnseen(attempt);
  if (
    attempt.progress === 'standby' &&
    attempt.sync.state === 'pending' &&
    !informers.some((informer) => informer.failure)
  ) {
    return unknown('This standby warms its caches, but logs no end to that until it leads.');
  }
  const forecast = forecastOf(attempt, all);
  const value = { ...valueOf(slowestFirst(attempt, all)), ...(forecast && { forecast }) };
  return inferredFrom ? inferred(value, inferredFrom) : measured(value, 'its log and /readyz');
}

function shortError({ error }: Informer): string | null {
  return error === null ? null : gist(error, 300);
}

export function syncProgress(attempt: Attempt, all: Attempt[]): Based<SyncProgress> {
  return based(attempt, all, (informers) => {
    const pending = informers.filter((informer) => informer.state !== 'synced');
    return {
      started: informers.length,
      synced: informers.length - pending.length,
      pending: pending.map((informer) => ({
        loop: informer.loop,
        source: informer.source,
        error: shortError(informer),
      })),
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

/** A loop that logs only the end of its whole wait gives no informer a time of its own. */
function areTimesUnknown({ sync }: Attempt): boolean {
  return sync.informers.some(({ state, loop, syncedAt }) => {
    const ofLoop = sync.informers.filter((other) => loop !== null && other.loop === loop);
    const endTogether =
      ofLoop.length > 1 && ofLoop.every((other) => other.syncedAt === syncedAt && other.listedAt === null);
    return endTogether || (state === 'synced' && syncedAt === null);
  });
}

export function syncDetail(attempt: Attempt, all: Attempt[]): Based<SyncDetail> {
  return based(attempt, all, (informers) => {
    const timedOut = attempt.sync.timeout
      ? [blameSync(attempt).kind, ...timeoutsBySource(attempt.lines).keys()]
      : [];
    // A source that merely did not time out is known to have synced only from then on.
    const knownSyncedAt = (informer: Informer): number | null =>
      informer.syncedAt ?? (informer.state === 'synced' ? (attempt.sync.timeout?.at ?? null) : null);
    const moments = new Set(
      informers.flatMap((informer) => [informer.startedAt, knownSyncedAt(informer) ?? informer.startedAt]),
    );
    return {
      lanes: informers.map((informer) => {
        const { loop, source, state, startedAt, failingSince, listedAt, syncedAt } = informer;
        return {
          loop,
          source,
          state,
          startedAt,
          failingSince,
          listedAt,
          syncedAt,
          error: shortError(informer),
          objects: objectsOf(attempt, source),
          ...(state !== 'synced' &&
            (timedOut.includes(source) || (timedOut.length > 0 && informers.length === 1)) && {
              timedOut: true as const,
            }),
        };
      }),
      ...(areTimesUnknown(attempt) && { timesUnknown: true as const }),
      arrivingPerSecond: arrivalRate(attempt, attempt.sync),
      steps: [...moments]
        .sort((a, b) => a - b)
        .map((at) => ({
          at,
          started: informers.filter((informer) => informer.startedAt <= at).length,
          synced: informers.filter((informer) => (knownSyncedAt(informer) ?? Infinity) <= at).length,
        })),
    };
  });
}
