import { expect, it } from 'vitest';
import { informerHistory, informersToShow, type Lane } from './informers';

const informer = (loop: string, state: Lane['state'], changes: Partial<Lane> = {}): Lane => ({
  loop,
  source: 'Pod',
  state,
  startedAt: 0,
  failingSince: null,
  listedAt: null,
  syncedAt: null,
  error: null,
  objects: null,
  ...changes,
});

it('keeps the order of the unsynced, and never hides one that is at fault', () => {
  const informers = [
    informer('a', 'synced'),
    informer('b', 'listed'),
    informer('c', 'pending'),
    informer('d', 'failing'),
    informer('e', 'pending', { timedOut: true }),
  ];
  const shown = (most: number) =>
    informersToShow(informers, most)
      .map(({ loop }) => loop)
      .join('');
  expect([2, 3, 5].map(shown)).toEqual(['de', 'bde', 'bcdea']);
});

it('draws a source that failed and then synced as three stretches', () => {
  expect(informerHistory(informer('a', 'synced', { failingSince: 2, syncedAt: 7 }), 10)).toEqual([
    { state: 'pending', from: 0, to: 2 },
    { state: 'failing', from: 2, to: 7 },
    { state: 'synced', from: 7, to: 10 },
  ]);
});
