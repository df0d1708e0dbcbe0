import { expect, it } from 'vitest';
import type { InformerSync } from '../../lib/view/detail';
import { groupByLoop, informerHistory } from './informers';

const informer = (
  loop: string,
  state: InformerSync['state'],
  changes: Partial<InformerSync> = {},
): InformerSync => ({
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
  const informers = [informer('a', 'synced'), informer('b', 'synced'), informer('b', 'failing')];
  expect(groupByLoop(informers, 1)).toEqual([
    { loop: 'b', synced: 1, started: 2, informers: [informers[2]] },
  ]);
});

it('draws a source that failed and then synced as three stretches', () => {
  expect(informerHistory(informer('a', 'synced', { failingSince: 2, syncedAt: 7 }), 10)).toEqual([
    { state: 'pending', from: 0, to: 2 },
    { state: 'failing', from: 2, to: 7 },
    { state: 'synced', from: 7, to: 10 },
  ]);
});
