import type { V1ConfigMap, V1Pod } from '@kubernetes/client-node';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Endpoint } from '../../lib/observations/facts';
import { createClient } from '../../server/cluster/client';
import type { PodRequest, PodTarget } from '../../server/cluster/contracts';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { listAll } from '../../server/cluster/list';
import { listAndWatch } from '../../server/cluster/list-watch';
import { createReacher } from '../../server/reach/reacher';
import { connectLab } from '../cluster/lab';
import { loopbackMetrics, securedMetrics, type Scenario } from '../scenarios';
import { allow, grant, serviceAccount } from '../scenarios/builders/access';
import { configMap } from '../scenarios/builders/workload';

const lab = connectLab();
const loopback = loopbackMetrics({ namespace: 'reach-loopback' });
const secured = securedMetrics({ namespace: 'reach-secured' });
const signal = new AbortController().signal;
const PATIENTLY = { timeout: 120_000, interval: 500 };

const READYZ: Endpoint = { scheme: 'http', port: 8081, path: '/readyz?verbose' };
const METRICS: Endpoint = { scheme: 'http', port: 8080, path: '/metrics' };
const SECURED_METRICS: Endpoint = { scheme: 'https', port: 8443, path: '/metrics' };

const connect = (kubeconfig = lab.kubeconfig) => loadCluster({ kubeconfig, env: {} })!;
const client = createClient(connect());
let pod: PodTarget;
let securedPod: PodTarget;

function request(endpoint: Endpoint, changes: Partial<PodRequest> = {}): PodRequest {
  return { pod, endpoint, timeoutMs: 20_000, maxBytes: 2_000_000, signal, ...changes };
}

function readyPod({ namespace }: Scenario): Promise<PodTarget> {
  return vi.waitFor(async () => {
    const { items } = await client.json<{ items: V1Pod[] }>({
      path: `/api/v1/namespaces/${namespace}/pods`,
      signal,
    });
    const { metadata, status } = items[0] ?? {};
    expect(status?.containerStatuses?.[0]?.ready).toBe(true);
    return { namespace, name: metadata!.name!, uid: metadata!.uid!, ip: status!.podIP! };
  }, PATIENTLY);
}

async function connectAs(name: string, resources: string[]) {
  const account = { namespace: loopback.namespace, name };
  const rules = [allow('', ['pods', ...resources], ['get', 'create'])];
  await lab.apply([serviceAccount(account), ...grant(account, 'reach', rules, account.namespace)]);
  return connect(await lab.kubeconfigFor(account.namespace, name));
}

beforeAll(async () => {
  await loopback.install(lab);
  await secured.install(lab);
  pod = await readyPod(loopback);
  securedPod = await readyPod(secured);
});

afterAll(async () => {
  await loopback.remove(lab);
  await secured.remove(lab);
});

describe.each(['pod-ip', 'proxy', 'port-forward'] as const)('by %s', (route) => {
  const get = (podRequest: PodRequest) => createReacher(connect(), { routes: [route] }).get(podRequest);

  test('/readyz is read, query included', async () => {
    expect(await get(request(READYZ))).toMatchObject({
      status: 200,
      route,
      body: expect.stringContaining('[+]'),
    });
  });

  test("the pod's own 404 and, over TLS, its own 401 are answers", async () => {
    expect((await get(request({ ...READYZ, path: '/absent' }))).status).toBe(404);
    await expect
      .poll(async () => (await get(request(SECURED_METRICS, { pod: securedPod }))).status, PATIENTLY)
      .toBe(401);
  });

  test('a closed port is refused, and a plain one asked for TLS is garbage', async () => {
    await expect(get(request({ ...READYZ, port: 8099 }))).rejects.toMatchObject({ kind: 'refused' });
    await expect(get(request({ ...READYZ, scheme: 'https' }))).rejects.toMatchObject({ kind: 'garbage' });
  });
});

describe('choosing a route', () => {
  test.each([true, false])('finds a loopback listener (in the cluster: %s)', async (inCluster) => {
    const reacher = createReacher({ ...connect(), inCluster });
    expect((await reacher.get(request(READYZ))).route).toBe(inCluster ? 'pod-ip' : 'proxy');
    expect(await reacher.get(request(METRICS))).toMatchObject({
      route: 'port-forward',
      body: expect.stringContaining('go_goroutines'),
    });
  });

  test.each([true, false])('carries the token to secured metrics (in the cluster: %s)', async (inCluster) => {
    const bearerToken = await lab.token(secured.metricsReader.namespace, secured.metricsReader.name);
    const reacher = createReacher({ ...connect(), inCluster });
    await expect
      .poll(() => reacher.get(request(SECURED_METRICS, { pod: securedPod, bearerToken })), PATIENTLY)
      .toMatchObject({ status: 200, route: inCluster ? 'pod-ip' : 'port-forward' });
  });

  test('falls back to port-forward without pods/proxy', async () => {
    const connection = await connectAs('forward-only', ['pods/portforward']);
    await expect
      .poll(() => createReacher(connection).get(request(READYZ)), PATIENTLY)
      .toMatchObject({ status: 200, route: 'port-forward' });
  });

  test('names both permissions when it has neither', async () => {
    await expect(createReacher(await connectAs('neither', [])).get(request(READYZ))).rejects.toMatchObject({
      kind: 'forbidden',
      missingPermissions: ['pods/proxy', 'pods/portforward'],
    });
  });

  test('has no route to a pod that is gone', async () => {
    const answer = createReacher(connect()).get(request(READYZ, { pod: { ...pod, name: 'gone' } }));
    await expect(answer).rejects.toMatchObject({
      kind: 'no-route',
      message: expect.stringContaining('is gone'),
    });
  });
});

test('a collection is listed in pages and then watched', async () => {
  const { namespace } = loopback;
  const labelled = (name: string, value = 'first') => ({
    ...configMap({ namespace, name }, { value }),
    metadata: { namespace, name, labels: { paged: 'yes' } },
  });
  await lab.apply(['a', 'b', 'c'].map((name) => labelled(name)));
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const collection = {
    path: `/api/v1/namespaces/${namespace}/configmaps`,
    query: { labelSelector: 'paged=yes', limit: '2' },
    signal: controller.signal,
  };

  const pages: V1ConfigMap[][] = [];
  await listAll<V1ConfigMap>(client, { ...collection, metadataOnly: true }, (items) => pages.push(items));
  expect(pages.map((items) => items.map(({ metadata }) => metadata?.name))).toEqual([['a', 'b'], ['c']]);
  expect(pages[0]?.[0]).not.toHaveProperty('data');

  const log: string[] = [];
  const done = listAndWatch<V1ConfigMap>(client, {
    ...collection,
    onUpsert: ({ metadata, data }) => log.push(`${metadata?.name}=${data?.value}`),
    onDelete: ({ name }) => log.push(`-${name}`),
    onSynced: () => log.push('synced'),
    onError: ({ message }) => log.push(message),
  });
  await expect.poll(() => log, PATIENTLY).toContain('synced');
  await lab.apply([labelled('a', 'second')]);
  await lab.remove([labelled('b')]);
  await expect.poll(() => log, PATIENTLY).toContain('-b');
  controller.abort();
  await done;
  expect(log).toEqual(['a=first', 'b=first', 'c=first', 'synced', 'a=second', '-b']);
});
