import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';

const bucketCount = 60;
const minuteMs = 60_000;
const shortBucketsMs = [5000, 15_000];

export interface CrashBucket {
  from: number;
  to: number;
  causes: CauseId[];
  /** It holds all that whyz found from before it was watching, however long before. */
  isEarlier?: true;
}

/** A minute, so that the buckets span an hour; less while whyz has not watched for that long. */
export function bucketLength(knownForMs: number): number {
  return shortBucketsMs.find((length) => knownForMs <= length * (bucketCount - 1)) ?? minuteMs;
}

/** Oldest first, from `watchedSince` at the earliest; the last bucket holds `now`. */
export function bucketCrashes(
  crashes: ControllerEntry['crashes'],
  now: number,
  bucketMs: number,
  watchedSince: number = -Infinity,
): CrashBucket[] {
  const last = Math.floor(now / bucketMs);
  const joined = Math.min(last, Math.floor(watchedSince / bucketMs));
  const first = Math.max(joined, last - bucketCount + 1);
  const start = first * bucketMs;
  const buckets = Array.from({ length: last - first + 1 }, (_, index): CrashBucket => {
    const from = start + index * bucketMs;
    return { from, to: from + bucketMs, causes: [] };
  });
  for (const { at, cause } of crashes) {
    // A node's clock may run ahead of the server's.
    buckets[Math.min(buckets.length - 1, Math.floor((at - start) / bucketMs))]?.causes.push(cause);
  }
  const earlier = crashes.filter(({ at }) => first === joined && at < start).map(({ cause }) => cause);
  if (earlier.length > 0)
    buckets.unshift({ from: start - bucketMs, to: start, causes: earlier, isEarlier: true });
  return buckets;
}
