import { expect, test } from 'vitest';
import { parseMoment, parseSince } from './time-range';

const at = Date.UTC(2026, 2, 14, 3);
const hourMs = 3_600_000;

test.each([
  ['2026-03-14T03:00:00Z', at],
  ['2026-03-14t03:00:00.1239z', at + 123],
  ['2026-03-14 05:30:00+02:30', at],
  ['2026-03-14T05:00:00 02:00', at],
  ['2026-03-13T22:00:00-05:00', at],
  ['2026-03-14T03:00:00', null],
  ['2026-03-14', null],
  ['2026-02-30T03:00:00Z', null],
  ['2026-03-14T24:00:00Z', null],
  ['2026-03-14T03:00:00+24:00', null],
  [String(at), null],
])('the moment %s', (text, expected) => {
  expect(parseMoment(text)).toBe(expected);
});

test.each([
  ['90m', at - 1.5 * hourMs],
  ['7d', at - 168 * hourMs],
  ['1d12h', at - 36 * hourMs],
  ['99999999999h', 0],
  ['2026-03-14T01:00:00Z', at - 2 * hourMs],
  ...['', '12', '-1h', 'd', '1d-1h', 'yesterday'].map((text): [string, null] => [text, null]),
])('since "%s"', (text, expected) => {
  expect(parseSince(text, at)).toBe(expected);
});
