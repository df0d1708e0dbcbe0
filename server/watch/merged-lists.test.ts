import { expect, test } from 'vitest';
import { ApiError } from '../cluster/errors';
import { MERGED_LISTS } from '../collect/limits';
import { mergingLists } from './merged-lists';
import { FakeCluster } from '../collect/testing/fake-cluster';

const { signal } = new AbortController();
const names = ['a', 'b', 'c', 'd'];

function clusterWithPods() {
  const cluster = new FakeCluster();
  // Each namespace also has a namesake of every other's pod.
  for (const namespace of names) {
    for (const app of names) {
      const name = `${namespace}/${app}`;
      cluster.put('pods', { metadata: { namespace, name, uid: name, labels: { app, tier: 'control' } } });
    }
  }
  return cluster;
}

const firstList = (namespace: string, query = {}, resource = 'pods') => ({
  path: `/api/v1/namespaces/${namespace}/${resource}`,
  query: { limit: '500', resourceVersion: '0', labelSelector: `app=${namespace},tier=control`, ...query },
  signal,
});

test('lists that come together are one request, and each gets only what it asked for', async () => {
  const cluster = clusterWithPods();
  const client = mergingLists(cluster, signal);
  const lists = await Promise.all(names.map((name) => client.json(firstList(name))));
  expect(cluster.requests).toMatchObject([
    { path: '/api/v1/pods', query: { labelSelector: 'app in (a,b,c,d),tier in (control)' } },
  ]);
  expect(lists).toMatchObject(
    names.map((name) => ({
      metadata: { resourceVersion: '16' },
      items: [{ metadata: { name: `${name}/${name}` } }],
    })),
  );
});

test("merged leases leave out the nodes'", async () => {
  const cluster = new FakeCluster();
  const client = mergingLists(cluster, signal);
  await Promise.all(names.map((name) => client.json(firstList(name, { labelSelector: '' }, 'leases'))));
  expect(cluster.requests).toMatchObject([
    { path: '/api/v1/leases', query: { fieldSelector: 'metadata.namespace!=kube-node-lease' } },
  ]);
});

test.each([
  ['select every pod', { labelSelector: undefined }],
  ['select by more than equality', { labelSelector: 'tier=control,app!=a' }],
  ['select by field', { fieldSelector: 'spec.nodeName=n' }],
  ['need the latest state', { resourceVersion: undefined }],
])('lists that %s are not merged', async (_, query) => {
  const cluster = clusterWithPods();
  const client = mergingLists(cluster, signal);
  await Promise.all(names.map((name) => client.json(firstList(name, query))));
  expect(cluster.requests).toEqual(names.map((name) => firstList(name, query)));
});

test('very many lists are split, so that no URL grows too long', async () => {
  const cluster = new FakeCluster();
  const client = mergingLists(cluster, signal);
  const many = Array.from({ length: MERGED_LISTS.most * 2 }, (_, index) => `n${index}`);
  await Promise.all(many.map((name) => client.json(firstList(name))));
  expect(cluster.requests.map(({ path }) => path)).toEqual(['/api/v1/pods', '/api/v1/pods']);
});

test('without the right to list across the cluster each asks for itself, and that is tried once', async () => {
  const cluster = clusterWithPods();
  const client = mergingLists(cluster, signal);
  const json = cluster.json.bind(cluster);
  let refusals = 0;
  cluster.json = (request) => {
    if (request.path !== '/api/v1/pods') return json(request);
    refusals++;
    return Promise.reject(new ApiError('forbidden', 'No.'));
  };
  for (let round = 0; round < 2; round++)
    await Promise.all(names.map((name) => client.json(firstList(name))));
  expect([refusals, cluster.requests.length]).toEqual([1, 2 * names.length]);
});

test('when the answer comes in pages, each asks for itself', async () => {
  const cluster = clusterWithPods();
  cluster.documents.set('/api/v1/pods', { metadata: { continue: 'next' }, items: [] });
  const client = mergingLists(cluster, signal);
  await Promise.all(names.map((name) => client.json(firstList(name))));
  expect(cluster.requests.slice(1)).toEqual(names.map((name) => firstList(name)));
});

test('a server that asks for patience is not sent the lists one by one instead', async () => {
  const cluster = clusterWithPods();
  cluster.failures.set('pods', new ApiError('throttled', 'Later.'));
  const client = mergingLists(cluster, signal);
  const outcomes = await Promise.allSettled(names.map((name) => client.json(firstList(name))));
  expect(outcomes).toMatchObject(names.map(() => ({ reason: { kind: 'throttled' } })));
  expect(cluster.requests).toHaveLength(1);
});
