import { expect, it } from 'vitest';
import type { SourceLane } from '../../lib/view/detail';
import { groupLanes, laneHistory } from './lanes';

const lane = (loop: string, state: SourceLane['state'], changes: Partial<SourceLane> = {}): SourceLane => ({
  loop,
  source: 'Pod',
  state,
  startedAt: 0,
  failingSince: null,
  listedAt: null,
  syncedAt: null,
  error: null,
  ...changes,
});

it('never hides a failing source behind synced ones, and counts those it hides', () => {
  const lanes = [lane('a', 'synced'), lane('b', 'synced'), lane('b', 'failing')];
  expect(groupLanes(lanes, 1)).toEqual([{ loop: 'b', synced: 1, started: 2, lanes: [lanes[2]] }]);
});

it('draws a source that failed and then synced as three stretches', () => {
  expect(laneHistory(lane('a', 'synced', { failingSince: 2, syncedAt: 7 }), 10)).toEqual([
    { state: 'pending', from: 0, to: 2 },
    { state: 'failing', from: 2, to: 7 },
    { state: 'synced', from: 7, to: 10 },
  ]);
});
