import { afterEach, expect, it, vi } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import { LiveFeed } from './live-feed';

afterEach(() => vi.restoreAllMocks());

it('raises a steady controller to active until its last viewer leaves, and never lowers one', () => {
  const deserved = vi.spyOn(ClusterModel.prototype, 'attention').mockReturnValue('steady');
  const feed = new LiveFeed();
  const [first, second] = [feed.holdOpen('a'), feed.holdOpen('a')];
  first();
  expect([feed.attention('a', 'pod'), feed.attention('b', 'pod')]).toEqual(['active', 'steady']);
  deserved.mockReturnValueOnce('urgent');
  expect(feed.attention('a', 'pod')).toBe('urgent');
  second();
  expect(feed.attention('a', 'pod')).toBe('steady');
});
