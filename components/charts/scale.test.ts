import { expect, it } from 'vitest';
import { clockTicks, countTicks, durationTicks, percentOf } from './scale';

it('counts in round whole numbers that reach the highest value', () => {
  expect(countTicks(100, 4)).toEqual([0, 25, 50, 75, 100]);
  expect(countTicks(5, 3)).toEqual([0, 2, 4, 6]);
  expect(countTicks(0, 3)).toEqual([0, 1]);
});

it.each([1, 950, 61_000, 7_200_001, 400 * 86_400_000])('covers %i ms in a few steps', (length) => {
  const ticks = durationTicks(length, 8);
  expect(ticks.length).toBeLessThanOrEqual(9);
  expect(ticks.at(-1)).toBeGreaterThanOrEqual(length);
});

it('puts clock ticks on round times inside the span', () => {
  expect(clockTicks({ from: 3000, to: 31_000 }, 'utc')).toEqual([
    5000, 10_000, 15_000, 20_000, 25_000, 30_000,
  ]);
});

it('keeps marks on the axis', () => {
  expect([0, 15, 99].map((at) => percentOf(at, { from: 10, to: 30 }))).toEqual([0, 25, 100]);
});
