import { formatDuration } from '../text/format';
import { inferred } from '../view/basis';
import type { SyncProgress } from '../view/entry';
import type { Attempt } from './attempt';
import { unnamedSources, type Informer } from './informers';
import { queuedFor, timeoutsBySource } from './slow-sync';

/** A quicker sync is mostly fixed costs, and says nothing of a larger cluster. */
export const slowSyncMs = 3000;
/** A count stands for a start if it was taken no further from it than this. */
const countMs = { before: 3_600_000, after: 120_000 };

/** Fewer explain no slow sync: the time went to a kind that could not be counted. */
const manyObjects = 500;

function countOf({ answers }: Attempt, source: string): number | null {
  return answers.objectCounts.get(source)?.count ?? null;
}

/** A count is only reported when it changes, so the last one before the end still held. */
export function countAtStart({ answers, sync }: Attempt, source: string): number | null {
  const [from, to] = [sync.startedAt ?? 0, sync.finishedAt ?? 0];
  const near = (answers.countHistory.get(source) ?? []).filter(
    ({ at }) => at > from - countMs.before && at < to + countMs.after,
  );
  return (near.findLast(({ at }) => at <= to) ?? near[0])?.count ?? null;
}

export function tookMs({ sync, election }: Attempt): number {
  return (
    (sync.finishedAt ?? 0) -
    Math.max(sync.startedAt ?? 0, Math.min(election?.acquiredAt ?? 0, sync.finishedAt ?? 0))
  );
}

/** The other runs of its container that began to sync before it, the latest first. */
function startsBefore(attempt: Attempt, all: Attempt[]): Attempt[] {
  const isEarlier = ({ container, sync }: Attempt): boolean =>
    container?.name === attempt.container?.name &&
    (sync.startedAt ?? Infinity) < (attempt.sync.startedAt ?? 0);
  return all.filter(isEarlier).sort((a, b) => (b.sync.startedAt ?? 0) - (a.sync.startedAt ?? 0));
}

/** By what is known of each, then by how the last start went, then by size. `all` are the controller's attempts. */
export function slowestFirst(attempt: Attempt, all: Attempt[]): Informer[] {
  const { informers, state } = attempt.sync;
  const [last] = state === 'pending' ? startsBefore(attempt, all) : [];
  const timedOut = [attempt, last].map((each) => timeoutsBySource(each?.sync.timeout ? each.lines : []));
  const lastMs = (source: string): number => {
    const earlier = last?.sync.informers.find((informer) => informer.source === source);
    return earlier?.syncedAt ? Math.floor((earlier.syncedAt - (last?.sync.startedAt ?? 0)) / slowSyncMs) : 0;
  };
  const weightsOf = ({ state, source }: Informer): number[] => [
    Number(state !== 'synced'),
    Number(state === 'failing'),
    ...timedOut.map((bySource) => Number(bySource.has(source))),
    queuedFor(attempt, source) ?? 0,
    lastMs(source),
    // One that cannot be counted may still be larger than an empty one.
    countOf(attempt, source) ?? 0.5,
  ];
  return informers
    .map((informer) => ({ informer, weights: weightsOf(informer) }))
    .sort((a, b) => b.weights.map((weight, index) => weight - (a.weights[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ informer }) => informer);
}

/** Scales the last good start by the growth of the kind whose count has changed most. */
export function forecastOf(attempt: Attempt, all: Attempt[]): SyncProgress['forecast'] {
  const { sync, endedAt, until, progress, election } = attempt;
  if (sync.state !== 'pending' || sync.timeout || endedAt !== null || progress === 'standby')
    return undefined;
  const good = startsBefore(attempt, all).find((each) => each.sync.state === 'synced' && !each.sync.timeout);
  const lastMs = good ? tookMs(good) : 0;
  if (!good || lastMs < slowSyncMs) return undefined;
  const pending = slowestFirst(attempt, all).filter(({ state }) => state !== 'synced');
  // A list that fails takes as long as its repair does.
  if (pending.some(({ state }) => state === 'failing')) return undefined;

  const counted = pending.flatMap(({ source }) => {
    const [then, now] = [countAtStart(good, source), countOf(attempt, source)];
    const syncedAt = good.sync.informers.find((informer) => informer.source === source)?.syncedAt;
    const wasQuick = syncedAt && (good.sync.finishedAt ?? 0) - syncedAt > lastMs / 2;
    return then !== null && now !== null && Math.max(then, now) >= manyObjects && !wasQuick
      ? { kind: source, then, now }
      : [];
  });
  const [scale] = counted.sort(
    (a, b) => Math.abs(b.now - b.then) - Math.abs(a.now - a.then) || b.now - a.now,
  );
  // A kind that was small cannot have taken all of that time.
  const base = Math.max(manyObjects, scale?.then ?? 0, ...counted.map(({ then }) => then / 4));
  const startedAt = Math.max(sync.startedAt ?? 0, election?.acquiredAt ?? 0);
  const endsAt = Math.round(startedAt + lastMs * (1 + (scale ? scale.now - scale.then : 0) / base));
  if (endsAt <= until) return undefined;
  const [then, now] = [scale?.then, scale?.now].map((count) => count?.toLocaleString('en-US'));
  const size = scale
    ? ` for ${then} ${scale.kind} objects; there are ${then === now ? 'still' : 'now'} ${now}`
    : '';
  const kind = scale?.kind ?? (pending.length === 1 ? pending[0]?.source : null) ?? unnamedSources;
  return inferred({ kind, endsAt }, `the last good start took ${formatDuration(lastMs)}${size}`);
}
