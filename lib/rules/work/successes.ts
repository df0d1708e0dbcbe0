import type { Attempt } from '../../attempt/attempt';
import { frameworksOf } from '../../attempt/frameworks';
import { isSameLoop, type Loop } from '../../attempt/loops';
import { readOrigin } from '../../frameworks/read/milestones';
import type { KeptLine } from '../../model/kept-log';
import type { ErrorGroup } from './error-groups';

/**
 * What else a loop has got done since an error began.
 * `earlier`: it succeeded before, and is not seen to since. `unclear`: its successes are too few, or of unknown age.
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
  // Its counter appears with its first count.
  const isListed = attempt.lines.some(
    ({ milestone }) => milestone?.kind === 'loop-started' && milestone.loop === loop.name,
  );
  if (isListed && attempt.run?.metrics.results.size) return true;
  return logsEveryReconcile(attempt) && !attempt.lines.some((line) => line.reconcile && isOfLoop(line, loop));
}

function isOneTenant({ failures }: ErrorGroup): boolean {
  return new Set(failures.map(({ object }) => object?.split('/')[0])).size === 1;
}

function fromCounters({ results }: Loop, group: ErrorGroup, attempt: Attempt): Successes {
  const { succeeded = 0, failed = 0, successes = [], firstReadAt = 0 } = results ?? {};
  const [onset, objects] = [group.onset + underWayMs, Math.max(1, group.objects)];
  const later = successes.reduce((sum, { after, count }) => sum + (after > onset ? count : 0), 0);
  // A reconciler that logs its error and asks for a requeue is counted as a success.
  if (failed === 0 && !group.failure.line.reconcile)
    return later >= group.count + objects ? 'since' : 'unclear';
  if (succeeded === 0) return 'never';
  // An object that is deleted, or that only gets its finalizer, succeeds once whatever is wrong.
  if (later > 0) return later >= Math.min(objects, 20) ? 'since' : 'unclear';
  if (isFromTheStart(group.onset, attempt) && succeeded > 2 * objects) return 'unclear';
  const isOwn = group.fault === 'controller';
  if (succeeded <= (isOwn ? 20 * Math.max(failed, objects) : 10 * objects)) return 'earlier';
  // The rest may only be quiet, unless whyz saw a flow of successes stop.
  const wasBusy = successes.filter(({ after }) => onset - after < 300_000).length >= 3;
  return firstReadAt <= onset && (isOwn || wasBusy || !isOneTenant(group)) ? 'earlier' : 'unclear';
}

const soundsDone =
  /\b(?:reconcil\w{1,8}|sync) (?:\w{1,20} )?(?:completed?|succeeded|finished)|successfully (?:reconciled|synced)|already up to date/i;

/** With nothing better, a log that speaks of finished work, or of objects that have no error, is taken at its word. */
function speaksOfSuccess(loop: Loop | null, { onset, failures }: ErrorGroup, { lines }: Attempt): boolean {
  const failing = new Set(lines.flatMap(({ origin }) => origin?.object ?? []));
  return lines.some(({ at, block, record }) => {
    if (block?.kind !== 'routine' || (at ?? 0) <= onset + underWayMs) return false;
    const origin = readOrigin(record);
    if (
      failing.has(origin.object ?? '') ||
      !isSameLoop(origin.loop ?? loop?.name ?? null, loop?.name ?? origin.loop)
    )
      return false;
    // Only so many failing objects are followed.
    const isOther = origin.loop !== null && origin.object !== null && failures.length < 50;
    return isOther || soundsDone.test(record.message);
  });
}

export function successesBeside(group: ErrorGroup, loop: Loop | null, attempt: Attempt): Successes {
  const failing = new Set(group.failures.map(({ object }) => object));
  const lines = successLines(attempt, loop);
  const others = lines.filter(({ origin }) => !origin?.object || !failing.has(origin.object));
  const onset = group.onset + underWayMs;
  const isEarly = isFromTheStart(group.onset, attempt) && group.objects > 0;
  const later = others.filter(({ at, origin }) => (at ?? 0) > onset || (isEarly && origin?.object));
  if (later.length >= Math.min(Math.max(1, group.objects), 3)) return 'since';
  if (loop?.results) return fromCounters(loop, group, attempt);
  if (lines.length > 0) return later.length > 0 ? 'unclear' : 'earlier';
  // Handlers run only for what has changed, so after a restart the sound objects are silent.
  if (logsEveryReconcile(attempt) && !group.failure.line.reconcile?.handler) return 'never';
  return speaksOfSuccess(loop, group, attempt) ? 'since' : 'unseen';
}
