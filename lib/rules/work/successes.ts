import type { Attempt } from '../../attempt/attempt';
import { frameworksOf } from '../../attempt/frameworks';
import { isSameLoop, type Loop } from '../../attempt/loops';
import { readOrigin } from '../../frameworks/read/milestones';
import type { KeptLine } from '../../model/kept-log';
import type { ErrorGroup } from './error-groups';

/**
 * What else a loop has got done since an error began.
 * `earlier`: it succeeded before, and is not seen to since. `unclear`: it counts many successes, of unknown age.
 */
export type Successes = 'since' | 'unclear' | 'earlier' | 'never' | 'unseen';

/** Reconciles that were under way when the error began may still succeed. */
const underWayMs = 2000;
const startMs = 30_000;

/** The error was there from the moment that the process could work. */
export function isFromTheStart(since: number, { startedAt, election, sync }: Attempt): boolean {
  return since - Math.max(startedAt ?? 0, election?.acquiredAt ?? 0, sync.finishedAt ?? 0) < startMs;
}

function isOfLoop({ origin }: KeptLine, loop: Loop | null): boolean {
  return !loop || !origin?.loop || isSameLoop(origin.loop, loop.name);
}

function successLines({ lines }: Attempt, loop: Loop | null): KeptLine[] {
  return lines.filter((line) => line.reconcile?.failed === false && isOfLoop(line, loop));
}

export function logsEveryReconcile(attempt: Attempt): boolean {
  return !attempt.run?.logHasGap && frameworksOf(attempt).some((framework) => framework.logsEveryReconcile);
}

export function hasSucceeded(attempt: Attempt): boolean {
  const counts = [...(attempt.run?.metrics.results.values() ?? [])];
  return counts.some(({ succeeded }) => succeeded > 0) || successLines(attempt, null).length > 0;
}

/** It is seen to have had nothing to do. */
export function isIdle(loop: Loop, attempt: Attempt): boolean {
  if (loop.results) return loop.results.succeeded + loop.results.failed === 0;
  return logsEveryReconcile(attempt) && !attempt.lines.some((line) => line.reconcile && isOfLoop(line, loop));
}

function fromCounters({ results }: Loop, group: ErrorGroup, attempt: Attempt): Successes | null {
  if (!results) return null;
  const { succeeded, failed, succeededAfter, firstReadAt } = results;
  const onset = group.onset + underWayMs;
  if (succeeded === 0) return failed > 0 ? 'never' : null;
  if ((succeededAfter ?? 0) > onset) return 'since';
  // The reconciles that log this are not counted as failed.
  if (failed === 0 && !group.failure.line.reconcile) return 'since';
  // A reconciler that adds a finalizer and returns succeeds once or twice for an object that it can never finish.
  const objects = Math.max(1, group.objects);
  if (isFromTheStart(group.onset, attempt) && succeeded > 2 * objects) return 'since';
  const many = group.fault === 'controller' ? 20 * Math.max(failed, objects) : 10 * objects;
  return firstReadAt > onset && succeeded > many ? 'unclear' : 'earlier';
}

/** With nothing better, a loop that logs about other objects, and no error for them, is taken to serve them. */
function speaksOfOthers(loop: Loop, { onset, failures }: ErrorGroup, { lines }: Attempt): boolean {
  // Only so many failing objects are followed.
  if (failures.length >= 50) return false;
  const failing = new Set(lines.map(({ origin }) => origin?.object));
  return lines.some(({ at, block, record }) => {
    if (block?.kind !== 'routine' || (at ?? 0) <= onset + underWayMs) return false;
    const origin = readOrigin(record);
    return isSameLoop(origin.loop, loop.name) && origin.object !== null && !failing.has(origin.object);
  });
}

export function successesBeside(group: ErrorGroup, loop: Loop | null, attempt: Attempt): Successes {
  const failing = new Set(group.failures.map(({ object }) => object));
  const lines = successLines(attempt, loop);
  const others = lines.filter(({ origin }) => !origin?.object || !failing.has(origin.object));
  const since = isFromTheStart(group.onset, attempt) && group.objects > 0 ? 0 : group.onset + underWayMs;
  if (others.some(({ at, origin }) => (at ?? 0) > (origin?.object ? since : group.onset + underWayMs)))
    return 'since';
  const counted = loop && fromCounters(loop, group, attempt);
  if (counted) return counted;
  if (lines.length > 0) return 'earlier';
  if (logsEveryReconcile(attempt)) return 'never';
  return loop && speaksOfOthers(loop, group, attempt) ? 'since' : 'unseen';
}
