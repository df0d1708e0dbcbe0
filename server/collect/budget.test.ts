import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Budget, type Priority } from './budget';

const { signal } = new AbortController();
const never = () => new Promise<void>(() => {});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('after the burst, requests start at the given rate', async () => {
  const budget = new Budget({ perSecond: 10, burst: 5, concurrency: 100 });
  const task = vi.fn(never);
  for (let index = 0; index < 50; index++) void budget.run('urgent', signal, task);
  await vi.advanceTimersByTimeAsync(1050);
  expect(task).toHaveBeenCalledTimes(15);
});

test('urgent requests go first, yet the others are not starved', async () => {
  const budget = new Budget({ perSecond: 10, burst: 100, concurrency: 1 });
  const order: Priority[] = [];
  const queued: Priority[] = ['active', 'steady', ...Array<Priority>(9).fill('urgent')];
  await Promise.all(queued.map((priority) => budget.run(priority, signal, async () => order.push(priority))));
  expect(order.slice(0, 6)).toEqual(['active', 'urgent', 'urgent', 'urgent', 'steady', 'urgent']);
});

test('slow endpoints leave most slots to the rest', async () => {
  const budget = new Budget({ perSecond: 10, burst: 100, concurrency: 8 });
  const slow = vi.fn(never);
  for (let index = 0; index < 20; index++) void budget.run('slow', signal, slow);
  expect(await budget.run('steady', signal, async () => 'served')).toBe('served');
  expect(slow).toHaveBeenCalledTimes(2);
});

test('a cancelled request never runs, and leaves no timer', async () => {
  const budget = new Budget({ perSecond: 1, burst: 1, concurrency: 8 });
  void budget.run('urgent', signal, never);
  const scope = new AbortController();
  const task = vi.fn(never);
  const waiting = budget.run('urgent', scope.signal, task);
  scope.abort();
  await expect(waiting).rejects.toThrow('Cancelled');
  expect([task.mock.calls.length, vi.getTimerCount()]).toEqual([0, 0]);
});
