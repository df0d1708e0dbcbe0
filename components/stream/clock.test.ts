import { expect, it } from 'vitest';
import { sourceOf } from '../../lib/testing/views';
import type { SourceStatus } from '../../lib/view/source';
import { dataTime, isCrossing, isStale, staleAge } from './clock';
import { initialState, type StreamState } from './state';

const state = (changes: Partial<SourceStatus> = {}, link: StreamState['link'] = 'open'): StreamState => ({
  ...initialState,
  link,
  source: sourceOf(changes),
  heard: { serverAt: 50_000, localAt: 1000 },
});
const recording = (speed: number) => state({ recording: { demo: true, startsAt: 0, endsAt: 60_000, speed } });

it('follows the server’s clock, however wrong the browser’s is', () => {
  expect(dataTime(state(), 3000)).toBe(52_000);
  expect(staleAge(state(), 3000)).toBeNull();
});

it('runs at a recording’s speed, and not past its end', () => {
  expect(dataTime(recording(3), 3000)).toBe(56_000);
  expect(dataTime(recording(0), 3000)).toBe(50_000);
  expect(dataTime(recording(3), 30_000)).toBe(60_000);
});

it('stands still while the server is lost, and the data ages', () => {
  expect(dataTime(state({}, 'lost'), 9000)).toBe(50_000);
  expect(staleAge(state({}, 'lost'), 9000)).toBe(8000);
});

it('dates the data from when the cluster stopped answering', () => {
  const unreachable = state({ connection: 'unreachable', staleSince: 20_000 });
  expect(dataTime(unreachable, 2000)).toBe(20_000);
  expect(staleAge(unreachable, 2000)).toBe(31_000);
});

const past = { startsAt: 0, endsAt: 90_000, speed: 2, missing: null };

it('plays through an outage of the past, which is not stale', () => {
  const outage = state({ past, connection: 'unreachable', staleSince: 20_000 });
  expect([dataTime(outage, 3000), isStale(outage), staleAge(outage, 3000)]).toEqual([54_000, false, null]);
});

it.each([
  [{}, { at: 1 }, true],
  [{ past }, { at: null }, true],
  [{ past }, { at: 1 }, false],
  [{ past }, {}, false],
  [{}, {}, false],
])('knows whether data of %j may stand for %j', (source, wanted, crossing) => {
  expect(isCrossing({ ...state(source), now: 50_000, wanted })).toBe(crossing);
});
