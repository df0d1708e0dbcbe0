import { expect, it } from 'vitest';
import { bucketCrashes, bucketLength } from './crash-buckets';

const bucketMs = 60_000;

it('narrows the buckets only as far as still covers everything known', () => {
  expect([60_000, 295_001, 885_001, Infinity].map(bucketLength)).toEqual([5000, 15_000, 60_000, 60_000]);
});

it('drops crashes older than an hour, and keeps one from a clock that runs ahead', () => {
  const crashes = [40, 41, 100, 103].map((minute) => ({ at: minute * bucketMs, cause: 'panic' as const }));
  const filled = bucketCrashes(crashes, 100.5 * bucketMs, bucketMs).filter(
    (bucket) => bucket.causes.length > 0,
  );
  expect(filled.map(({ from, causes }) => [from / bucketMs, causes.length])).toEqual([
    [41, 1],
    [100, 2],
  ]);
});

it('starts where whyz did, and gives all earlier crashes one bucket', () => {
  const crashes = [50, 70, 99].map((minute) => ({ at: minute * bucketMs, cause: 'panic' as const }));
  const buckets = bucketCrashes(crashes, 100.5 * bucketMs, bucketMs, 98.5 * bucketMs);
  expect(buckets.map(({ causes }) => causes.length)).toEqual([2, 0, 1, 0]);
  expect(buckets[0]?.isEarlier).toBe(true);
});
