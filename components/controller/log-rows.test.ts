import { expect, it } from 'vitest';
import type { EventFact } from '../../lib/observations/facts';
import { logLine } from '../../lib/testing/views';
import { matchesSearch, mergeLog } from './log-rows';

const event = (uid: string, lastAt: number) =>
  ({ uid, lastAt, reason: 'BackOff', message: 'restarting' }) as EventFact;

it('places events among the lines by time, without reordering lines', () => {
  const rows = mergeLog(
    [logLine(1, 10), logLine(2), logLine(3, 30)],
    [event('late', 40), event('middle', 20), event('early', 5)],
  );
  expect(rows.map((row) => row.key)).toEqual([
    'event early',
    'line 1',
    'line 2',
    'event middle',
    'line 3',
    'event late',
  ]);
});

it('marks the lines that were not kept, those before the first included', () => {
  const gaps = mergeLog([logLine(4), logLine(5), logLine(16)], []).filter((row) => row.kind === 'gap');
  expect(gaps.map((gap) => gap.missing)).toEqual([3, 10]);
});

it('searches events as well as lines, in any case', () => {
  const rows = mergeLog([logLine(2, 1)], [event('a', 2)]);
  expect(rows.filter((row) => matchesSearch(row, 'backoff')).map((row) => row.key)).toEqual(['event a']);
});
