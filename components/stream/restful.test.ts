import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { restful } from './restful';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

/** Asks for a render every 10 ms, and gives the time between the end of each and the start of the next. */
async function restsAfter(costsMs: number[]) {
  const rests: number[] = [];
  let [renders, endedAt] = [0, 0];
  const request = restful(() => {
    if (renders > 0) rests.push(performance.now() - endedAt);
    vi.advanceTimersByTime(costsMs[renders++] ?? 0);
    endedAt = performance.now();
  });
  while (rests.length < costsMs.length) {
    request();
    await Promise.resolve();
    await vi.advanceTimersByTimeAsync(10);
  }
  return rests.slice(0, costsMs.length);
}

test('one slow render delays nothing, and a second leaves the page time', async () => {
  expect(await restsAfter([1, 100, 1, 50])).toEqual([10, 10, 10, 150]);
});
