import { expect, test } from 'vitest';
import { ApiError } from '../cluster/errors';
import { Bench } from '../collect/testing/bench';
import { KEY, named, NAMESPACE, operatorDeployment } from '../collect/testing/objects';

function replicaSet(hash: string, number: number, value = 'hunter2', owner = 'operator') {
  return {
    metadata: named(`${owner}-${hash}`, {
      labels: { 'pod-template-hash': hash },
      annotations: { 'deployment.kubernetes.io/revision': String(number) },
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'Deployment', name: owner, uid: `uid-${owner}`, controller: true },
      ],
    }),
    spec: { template: { spec: { containers: [{ name: 'manager', env: [{ name: 'A', value }] }] } } },
  };
}

const service = (app: string) => ({ metadata: named('hook'), spec: { selector: { app } } });
const configuration = {
  metadata: { name: 'guard', uid: 'guard' },
  webhooks: [
    {
      name: 'pods.example.com',
      clientConfig: { service: { namespace: NAMESPACE, name: 'hook' } },
      rules: [{ operations: ['CREATE'], apiGroups: [''], resources: ['pods'] }],
    },
  ],
};

function withOperator() {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  return bench;
}

test('the newest ten revisions come at once, and an undo renumbers one', async () => {
  const bench = withOperator();
  for (let number = 1; number <= 12; number++)
    bench.cluster.put('replicasets', replicaSet(`h${number}`, number));
  bench.cluster.put('replicasets', replicaSet('other', 99, 'x', 'shop'));
  await bench.start();
  expect(bench.seen.all.at(-1)?.type).toBe('surveyed');
  bench.cluster.put('replicasets', { ...replicaSet('h12', 12), status: { replicas: 1 } });
  bench.cluster.put('replicasets', replicaSet('h1', 13));
  await bench.pass(0.25);
  const reports = bench.seen
    .of('revisions', KEY)
    .map(({ revisions }) => [revisions.length, revisions[0]?.hash]);
  expect(reports).toEqual([
    [10, 'h12'],
    [10, 'h1'],
  ]);
});

test("a digest tells one workload's values apart, and cannot be matched from another workload", async () => {
  const bench = withOperator();
  bench.cluster.put('deployments', operatorDeployment(undefined, named('shop')));
  const sets = [
    replicaSet('a', 1),
    replicaSet('b', 2),
    replicaSet('c', 3, 'other'),
    replicaSet('a', 1, 'hunter2', 'shop'),
  ];
  for (const set of sets) bench.cluster.put('replicasets', set);
  await bench.start();
  const digests = (key: string) =>
    bench.seen.of('revisions', key)[0]?.revisions.map(({ fields }) => fields[0]?.digest) ?? [];
  const [changed, second, first] = digests(KEY);
  expect(second).toBe(first);
  expect(new Set([first, changed, ...digests('db/Deployment/shop')]).size).toBe(3);
  expect(JSON.stringify(bench.seen.all)).not.toContain('hunter2');
});

test('a webhook follows its Service, which is watched only while a webhook names one', async () => {
  const bench = withOperator();
  bench.cluster.put('services', service('operator'));
  bench.cluster.put('mutatingwebhookconfigurations', configuration);
  await bench.start();
  expect(bench.seen.all.at(-1)?.type).toBe('surveyed');
  bench.cluster.put('services', service('shop'));
  await bench.pass(1);
  expect(bench.seen.of('webhooks', KEY).map(({ webhooks }) => webhooks.length)).toEqual([1, 0]);
  bench.cluster.remove('mutatingwebhookconfigurations', configuration);
  await bench.pass(1);
  expect([...bench.cluster.streams.values()].filter(({ path }) => path.endsWith('/services'))).toEqual([]);
});

test('a webhook that another workload keeps answering blocks nothing, until that pod is not Ready either', async () => {
  const bench = withOperator();
  const other = (status: string) => ({
    metadata: named('other', { labels: { app: 'operator' } }),
    status: { conditions: [{ type: 'Ready', status }] },
  });
  bench.cluster.put('services', service('operator'));
  bench.cluster.put('mutatingwebhookconfigurations', configuration);
  bench.cluster.put('pods', other('True'));
  await bench.start();
  bench.cluster.put('pods', other('False'));
  await bench.pass(1);
  expect(bench.seen.of('webhooks', KEY).map(({ webhooks }) => webhooks.length)).toEqual([0, 1]);
});

test.each(['replicasets', 'validatingwebhookconfigurations', 'services'])(
  'without %s, the rest is still surveyed',
  async (resource) => {
    const bench = withOperator();
    bench.cluster.put('mutatingwebhookconfigurations', configuration);
    bench.cluster.failures.set(resource, new ApiError('forbidden', 'No.'));
    await bench.start();
    expect(bench.seen.of('blind-spot').map(({ spot }) => spot.resource)).toEqual([resource]);
    expect(bench.seen.of('workload')[0]?.workload.rollout?.strategy).toBe('RollingUpdate');
    expect(bench.seen.of('surveyed')).toHaveLength(1);
  },
);
