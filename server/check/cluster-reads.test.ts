import { expect, it, onTestFinished, vi } from 'vitest';
import type { ApiRequest, ClusterClient } from '../cluster/contracts';
import { ClusterReads } from './cluster-reads';

it.each([
  [1, 10],
  [21, 2],
])('in ten minutes, a list of %i pages is read %i times', async (pages, times) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  let lists = 0;
  const json = ({ query }: ApiRequest) => {
    const page = Number(query?.continue ?? 1);
    if (page === 1) lists++;
    return Promise.resolve({
      metadata: { continue: page < pages ? String(page + 1) : undefined },
      items: [],
    });
  };
  const reviews = { may: () => Promise.resolve(true) };
  const reads = new ClusterReads({ json } as unknown as ClusterClient, reviews, new AbortController().signal);
  for (let minute = 0; minute < 10; minute++) {
    const startedAt = Date.now();
    await reads.remember('roles', 'shared', 'list roles', () => reads.list({ path: '/roles' }, String));
    vi.advanceTimersByTime(60_000);
    reads.expire(10, startedAt);
  }
  expect(lists).toBe(times);
});
