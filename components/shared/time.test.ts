import { expect, it } from 'vitest';
import type { Deadline } from '../../lib/view/phases';
import { describeDeadline, formatTime, isNear } from './time';

const sync: Deadline = {
  id: 'cache-sync',
  label: '',
  startedAt: 0,
  dueAt: 120_000,
  stoppedAt: null,
  basis: 'measured',
  from: '',
};
const backOff: Deadline = { ...sync, id: 'back-off', dueAt: 40_000 };

it('counts a budget up, and no further than its end or the moment it stopped', () => {
  expect(describeDeadline(sync, 48_200)).toBe('48 s of 2m used');
  expect(describeDeadline(sync, 999_000)).toBe('2m of 2m used');
  expect(describeDeadline({ ...sync, stoppedAt: 3000 }, 48_000)).toBe('3 s of 2m used');
});

it('counts a back-off down, and never below zero', () => {
  expect([13_000, 50_000].map((now) => describeDeadline(backOff, now))).toEqual([
    'retry in 27 s',
    'retry due',
  ]);
});

it('worries from 70% of a budget, but not about a back-off', () => {
  expect([isNear(sync, 83_000), isNear(sync, 84_000), isNear(backOff, 39_000)]).toEqual([false, true, false]);
});

it('writes times in UTC when asked', () => {
  expect(formatTime(Date.UTC(2026, 0, 2, 3, 4, 5, 6), 'utc', 'millisecond')).toBe('03:04:05.006');
});
