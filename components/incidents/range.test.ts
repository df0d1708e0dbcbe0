import { expect, it } from 'vitest';
import { rangeAt } from './range';

const past = Date.parse('2026-03-14T03:00:00Z');

it('counts a duration back from the moment that is shown', () => {
  const until = '2026-03-14T03:00:00.000Z';
  expect(rangeAt({ since: '1h', until: null }, past)).toEqual({ since: '2026-03-14T02:00:00.000Z', until });
  expect(rangeAt({ since: null, until: null }, past)).toEqual({ since: '2026-03-13T03:00:00.000Z', until });
});

it.each([
  [{ since: '1h', until: null }, null],
  [{ since: '2026-03-15T00:00:00Z', until: null }, past],
  [{ since: '1h', until: '2026-03-15T00:00:00Z' }, past],
  [{ since: 'teatime', until: null }, past],
])('leaves %j at %j to whyz', (range, at) => {
  expect(rangeAt(range, at)).toEqual(range);
});
