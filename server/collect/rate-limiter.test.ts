import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { ClusterConnection } from '../cluster/connection';
import type { ApiRequest } from '../cluster/contracts';
import { createReacher } from '../reach/reacher';
import { RateLimiter } from './rate-limiter';
import { RATE_LIMIT, MAX_CONCURRENT_LISTS, STARTS_PER_TURN } from './limits';
import { FakeCluster } from './testing/fake-cluster';

const { signal } = new AbortController();
const watch = { path: '/api/v1/namespaces/db/events', query: { watch: 'true' }, signal };

function limited() {
  const cluster = new FakeCluster();
  const rateLimiter = new RateLimiter();
  return { cluster, rateLimiter, client: rateLimiter.around(cluster) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('lists, watches, logs and probes share one burst and one rate', async () => {
  const { cluster, rateLimiter, client } = limited();
  let probes = 0;
  for (let index = 0; index < RATE_LIMIT.burst; index++) {
    void client.json({ path: '/api/v1/pods', query: { limit: '500' }, signal });
    void client.stream(watch);
    void client.stream({ path: '/api/v1/namespaces/db/pods/a/log', signal });
    void rateLimiter.admitToPod(signal).then(() => probes++);
  }
  await vi.advanceTimersByTimeAsync(1005);
  expect(cluster.requests.length + probes).toBe(RATE_LIMIT.burst + RATE_LIMIT.perSecond);
  await vi.advanceTimersByTimeAsync(3000);
  expect(cluster.requests.length + probes).toBe(RATE_LIMIT.burst + 4 * RATE_LIMIT.perSecond);
});

test('logs and probes start a few in each turn, and watches all at once', async () => {
  const { cluster, rateLimiter, client } = limited();
  let probes = 0;
  for (let index = 0; index < 100; index++) {
    void client.stream({ path: '/api/v1/namespaces/db/pods/a/log', signal });
    void rateLimiter.admitToPod(signal).then(() => probes++);
    void client.stream(watch);
  }
  await vi.advanceTimersByTimeAsync(0);
  expect(cluster.requests.length + probes).toBe(100 + STARTS_PER_TURN);
  await vi.advanceTimersByTimeAsync(200);
  expect(cluster.requests.length + probes).toBe(300);
});

test.each<[string, Omit<ApiRequest, 'signal'>]>([
  ['the heartbeat', { path: '/version' }],
  ['a log', { path: '/api/v1/namespaces/db/pods/a/log' }],
  ['a fresh status', { path: '/api/v1/namespaces/db/pods', query: { fieldSelector: 'metadata.name=a' } }],
])('%s passes a long queue of watches', async (_, request) => {
  const { cluster, client } = limited();
  for (let index = 0; index < 3000; index++) void client.stream({ ...watch, path: '/api/v1/pods' });
  void client.json({ ...request, signal });
  await vi.advanceTimersByTimeAsync(20);
  expect(cluster.requests.map(({ path }) => path)).toContain(request.path);
});

test('slow lists hold up other lists, and nothing else', async () => {
  const { cluster, client } = limited();
  const json = vi.spyOn(cluster, 'json').mockReturnValue(new Promise(() => {}));
  for (let index = 0; index < 50; index++)
    void client.json({ path: '/api/v1/pods', query: { limit: '500' }, signal });
  void client.json({ path: '/version', signal });
  await vi.advanceTimersByTimeAsync(1000);
  expect(json).toHaveBeenCalledTimes(MAX_CONCURRENT_LISTS + 1);
});

test('a request that is cancelled while it waits is never sent, and rejects with the reason', async () => {
  const { cluster, client } = limited();
  for (let index = 0; index < RATE_LIMIT.burst; index++) void client.stream(watch);
  const scope = new AbortController();
  const waiting = client.stream({ ...watch, signal: scope.signal });
  scope.abort(new Error('gone'));
  await expect(waiting).rejects.toThrow('gone');
  await vi.advanceTimersByTimeAsync(1000);
  expect(cluster.requests).toHaveLength(RATE_LIMIT.burst);
});

test('a probe through the API server waits for its turn, which does not count against its timeout', async () => {
  const access = vi.fn(() => new Promise<never>(() => {}));
  const connection: ClusterConnection = { name: 'test', inCluster: false, server: '', address: '', access };
  let letThrough = () => {};
  const admit = () => new Promise<void>((resolve) => (letThrough = resolve));
  const pod = { namespace: 'db', name: 'a', uid: 'a', ip: null };
  const endpoint = { scheme: 'http' as const, port: 8081, path: '/readyz' };
  const settled = vi.fn();
  createReacher(connection, { routes: ['proxy'], admit })
    .get({ pod, endpoint, timeoutMs: 1000, maxBytes: 100, signal })
    .then(settled, settled);
  await vi.advanceTimersByTimeAsync(5000);
  expect(access).not.toHaveBeenCalled();
  letThrough();
  await vi.advanceTimersByTimeAsync(500);
  expect(access).toHaveBeenCalledOnce();
  expect(settled).not.toHaveBeenCalled();
});
