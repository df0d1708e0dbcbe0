import { expect, it } from 'vitest';
import { bucketCrashes, bucketMs } from './crash-buckets';

it('drops crashes older than an hour, and keeps one from a clock that runs ahead', () => {
  const crashes = [40, 41, 100, 103].map((minute) => ({ at: minute * bucketMs, cause: 'panic' as const }));
  const filled = bucketCrashes(crashes, 100.5 * bucketMs).filter((bucket) => bucket.causes.length > 0);
  expect(filled.map(({ from, causes }) => [from / bucketMs, causes.length])).toEqual([
    [41, 1],
    [100, 2],
  ]);
});
