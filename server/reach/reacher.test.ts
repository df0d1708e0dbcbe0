import { createServer, type ServerResponse } from 'node:http';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { PodRequest } from '../cluster/contracts';
import { closedPort, listen, sendStatus } from '../cluster/testing/servers';
import { createReacher } from './reacher';
import { podRequest, startFakeCluster } from './testing/fake-cluster';

const skip = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
const dialError = (cause: string) => (response: ServerResponse) =>
  sendStatus(response, 503, `error trying to reach service: ${cause}`);

beforeEach(() => skip(0));
afterEach(() => vi.useRealTimers());

async function setUp({ inCluster = false, open = true } = {}) {
  const cluster = await startFakeCluster();
  const server = createServer((request, response) => response.end(request.headers.authorization));
  const port = open ? (await listen(server)).port : await closedPort();
  const reacher = createReacher({ ...cluster.connect(), inCluster });
  const get = (changes: Partial<PodRequest> = {}) => reacher.get(podRequest(port, changes));
  return { cluster, server, port, reacher, get };
}

test('inside the cluster, the pod IP comes first', async () => {
  const { cluster, get } = await setUp({ inCluster: true });
  expect((await get()).route).toBe('pod-ip');
  expect(cluster.calls).toEqual([]);
});

test('outside it, the pod IP is not tried even when nothing else is allowed', async () => {
  const { cluster, get } = await setUp();
  cluster.forbidden.add('proxy').add('portforward');
  for (let i = 0; i < 2; i++) {
    await expect(get()).rejects.toMatchObject({
      kind: 'forbidden',
      missingPermissions: ['pods/proxy', 'pods/portforward'],
    });
  }
  expect(cluster.calls).toEqual(['proxy', 'portforward']);
});

test('a forbidden route is left alone for a minute, for the whole namespace', async () => {
  const { cluster, reacher, get } = await setUp();
  cluster.forbidden.add('proxy');
  await get();
  cluster.forbidden.clear();
  reacher.forget('uid');
  expect((await get()).route).toBe('port-forward');
  skip(61);
  expect((await get()).route).toBe('proxy');
});

test.each([
  ['a listener on loopback', dialError('connection refused')],
  ['a control plane with no way to the pods', dialError('no route to host')],
  ['a proxy that never answers', () => {}],
])('port-forward gets round %s, and is remembered until the pod is forgotten', async (_, fault) => {
  const { cluster, reacher, get } = await setUp();
  cluster.proxyFault = fault;
  expect((await get({ timeoutMs: 2000 })).route).toBe('port-forward');
  cluster.proxyFault = null;
  expect((await get()).route).toBe('port-forward');
  reacher.forget('uid');
  expect((await get()).route).toBe('proxy');
});

test('a port that is not open yet costs few port-forwards, and is read as soon as it opens', async () => {
  const { cluster, server, port, get } = await setUp({ inCluster: true, open: false });
  for (let second = 0; second < 15; second++, skip(1))
    await expect(get()).rejects.toMatchObject({ kind: 'refused' });
  expect(cluster.calls).toEqual(['portforward', 'portforward']);
  await listen(server, port);
  expect((await get()).route).toBe('pod-ip');
});

test('a process that has only just started is looked for on loopback later', async () => {
  const { cluster, get } = await setUp();
  cluster.proxyFault = dialError('connection refused');
  await expect(get({ justStarted: true })).rejects.toMatchObject({ kind: 'refused' });
  expect(cluster.calls).toEqual(['proxy']);
  expect((await get()).route).toBe('port-forward');
});

test('a port that has answered on the pod IP is not looked for on loopback', async () => {
  const { cluster, server, get } = await setUp();
  await get();
  server.close();
  await expect(get()).rejects.toMatchObject({ kind: 'refused' });
  expect(cluster.calls).toEqual(['proxy', 'proxy']);
});

test('a refusal says when a missing permission could be the reason', async () => {
  const { cluster, get } = await setUp({ open: false });
  cluster.forbidden.add('portforward');
  await expect(get()).rejects.toMatchObject({
    kind: 'refused',
    message: expect.stringContaining('pods/portforward'),
  });
});

test('a known loopback listener and a token both skip the proxy', async () => {
  const { cluster, reacher, get } = await setUp();
  expect((await get({ bearerToken: 'metrics-only\n' })).body).toBe('Bearer metrics-only');
  reacher.forget('uid');
  await get({ loopback: true });
  expect(cluster.calls).toEqual(['portforward', 'portforward']);
});

test('a token with only the proxy to carry it has no route', async () => {
  const { cluster, port } = await setUp();
  const answer = createReacher(cluster.connect(), { routes: ['proxy'] }).get(
    podRequest(port, { bearerToken: 't' }),
  );
  await expect(answer).rejects.toMatchObject({
    kind: 'no-route',
    message: expect.stringContaining('drops the token'),
  });
});
