import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { WorkloadSummary } from '../../lib/kube/workload';
import { workloadFact } from '../../lib/testing/facts';
import { InitialList, type Release } from '../collect/initial-list';
import { HEAD_START_MS } from '../collect/limits';
import { HeadStart } from './head-start';

/** Each is a namespace, a name and how many of its one pod are ready. */
async function find(...controllers: [string, string, number][]) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const scope = new AbortController();
  const { signal } = scope;
  onTestFinished(() => {
    scope.abort();
    vi.useRealTimers();
  });
  const onComplete = vi.fn();
  const initialList = new InitialList(onComplete, signal);
  const headStart = new HeadStart(initialList, signal);
  const started = new Map<string, Release>();
  for (const [namespace, name, ready] of controllers) {
    const workload = { fact: workloadFact({ namespace, name, ready, desired: 1 }) } as WorkloadSummary;
    headStart.add({ key: name, workload, pods: new Map(), signal }, () =>
      started.set(name, initialList.expect('look', signal, namespace)),
    );
  }
  await nextTurn();
  return { started, onComplete, names: () => [...started.keys()] };
}

it('examines a namespace in trouble first, and the others before the initial list ends', async () => {
  const { started, names, onComplete } = await find(['web', 'a', 1], ['db', 'b', 1], ['db', 'c', 0]);
  expect(names()).toEqual(['b', 'c']);
  for (const release of [...started.values()]) release();
  await nextTurn();
  expect(names()).toEqual(['b', 'c', 'a']);
  expect(onComplete).not.toHaveBeenCalled();
});

it('does not hold the others up for one that is slow to answer', async () => {
  const { names } = await find(['web', 'a', 1], ['db', 'b', 0]);
  await vi.advanceTimersByTimeAsync(HEAD_START_MS);
  expect(names()).toEqual(['b', 'a']);
});

it('makes nobody wait when all have their pods', async () => {
  expect((await find(['web', 'a', 1], ['db', 'b', 1])).names()).toEqual(['a', 'b']);
});
