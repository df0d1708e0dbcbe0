import { expect, it, onTestFinished, vi } from 'vitest';
import { readTypedTime } from './typed-time';

const latest = Date.parse('2026-03-14T08:00:00Z');

it.each([
  ['3:05', '2026-03-14T03:05:00Z'],
  ['23:10:20', '2026-03-13T23:10:20Z'],
  [' 2026-03-01 03:05:20.5 ', '2026-03-01T03:05:20.500Z'],
  ['2026-03-01T03:05:20+02:00', '2026-03-01T01:05:20Z'],
])('reads %j', (text, time) => {
  expect(readTypedTime(text, 'utc', latest)).toBe(Date.parse(time));
});

it.each(['', '3', 'teatime', '25:00', '2026-02-30 03:00'])('refuses %j', (text) => {
  expect(readTypedTime(text, 'utc', latest)).toBeNull();
});

it('reads a local clock with the offset of that day', () => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(readTypedTime('03:00', 'local', latest)).toBe(Date.parse('2026-03-14T07:00:00Z'));
  expect(readTypedTime('2026-03-01 03:00', 'local', latest)).toBe(Date.parse('2026-03-01T08:00:00Z'));
});
