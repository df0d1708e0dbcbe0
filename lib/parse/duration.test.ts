import { expect, it } from 'vitest';
import { parseGoDuration } from './duration';

it.each([
  ['2m40s', 160_000],
  ['1.5h', 5_400_000],
  ['.5s', 500],
  ['250ms', 250],
  ['500µs', 0.5],
  ['-1s', -1000],
  ['0', 0],
])('reads %s', (text, ms) => {
  expect(parseGoDuration(text)).toBe(ms);
});

it.each(['', '-', '5', 's', '1d', '1m 2s', '5min'])('refuses %j', (text) => {
  expect(parseGoDuration(text)).toBeNull();
});
