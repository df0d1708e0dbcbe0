import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';

export const bucketMs = 60_000;
const bucketCount = 60;

export interface CrashBucket {
  from: number;
  causes: CauseId[];
}

/** The last hour by whole minutes, oldest first; the last bucket holds `now`. */
export function bucketCrashes(crashes: ControllerEntry['crashes'], now: number): CrashBucket[] {
  const start = (Math.floor(now / bucketMs) - bucketCount + 1) * bucketMs;
  const buckets = Array.from({ length: bucketCount }, (_, index): CrashBucket => ({
    from: start + index * bucketMs,
    causes: [],
  }));
  for (const { at, cause } of crashes) {
    // A node's clock may run ahead of the server's.
    buckets[Math.min(bucketCount - 1, Math.floor((at - start) / bucketMs))]?.causes.push(cause);
  }
  return buckets;
}
