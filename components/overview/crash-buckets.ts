import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';

const bucketCount = 60;
const minuteMs = 60_000;
const shortBucketsMs = [5000, 15_000];

export interface CrashBucket {
  from: number;
  to: number;
  causes: CauseId[];
}

/** A minute, so that the buckets span an hour; less while all that whyz knows of is more recent than that. */
export function bucketLength(knownForMs: number): number {
  return shortBucketsMs.find((length) => knownForMs <= length * (bucketCount - 1)) ?? minuteMs;
}

/** Oldest first; the last bucket holds `now`. */
export function bucketCrashes(
  crashes: ControllerEntry['crashes'],
  now: number,
  bucketMs: number,
): CrashBucket[] {
  const start = (Math.floor(now / bucketMs) - bucketCount + 1) * bucketMs;
  const buckets = Array.from({ length: bucketCount }, (_, index): CrashBucket => {
    const from = start + index * bucketMs;
    return { from, to: from + bucketMs, causes: [] };
  });
  for (const { at, cause } of crashes) {
    // A node's clock may run ahead of the server's.
    buckets[Math.min(bucketCount - 1, Math.floor((at - start) / bucketMs))]?.causes.push(cause);
  }
  return buckets;
}
