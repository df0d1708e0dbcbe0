import { describe, expect, it } from 'vitest';
import type { ContainerFact } from '../../lib/observations/facts';
import { probeFact } from '../../lib/testing/facts';
import { FakeCluster } from '../../lib/testing/fake-cluster';
import {
  electionStarted,
  info,
  leaseAcquired,
  sourceStarted,
  watchFailed,
  workersStarted,
} from '../../lib/testing/lines';
import type { ControllerEntry } from '../../lib/view/entry';
import { Stage, type AnyObject } from './testing/stage';

const object = (
  apiVersion: string,
  kind: string,
  name: string,
  rest: object = {},
  namespace: string | null = 'db',
): AnyObject => ({
  apiVersion,
  kind,
  metadata: { name, ...(namespace && { namespace }) },
  ...rest,
});
const rbac = 'rbac.authorization.k8s.io/v1';
const rule = (group: string, resource: string, verbs = ['get', 'list', 'watch']) => ({
  apiGroups: [group],
  resources: [resource],
  verbs,
});
const rules = {
  clusters: rule('db.example', 'clusters'),
  status: rule('db.example', 'clusters/status', ['update']),
  configMaps: rule('', 'configmaps'),
  leases: rule('coordination.k8s.io', 'leases', ['get', 'update']),
};
const role = (...own: object[]) => object(rbac, 'ClusterRole', 'op', { rules: own }, null);
const subjects = [{ kind: 'ServiceAccount', name: 'db-operator', namespace: 'db' }];
const binding = (namespace: string | null = null) =>
  object(
    rbac,
    namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    'op',
    { roleRef: { kind: 'ClusterRole', name: 'op' }, subjects },
    namespace,
  );
const labels = { app: 'op' };

function deployment(container: object = {}, pod: object = {}, spec: object = {}) {
  const containers = [{ name: 'manager', image: 'op:1', ...container }];
  const template = { metadata: { labels }, spec: { serviceAccountName: 'db-operator', containers, ...pod } };
  return object('apps/v1', 'Deployment', 'db-operator', {
    spec: { selector: { matchLabels: labels }, template, ...spec },
  });
}

function setUp({
  syncSeconds = 1,
  container = {},
}: { syncSeconds?: number; container?: Partial<ContainerFact> } = {}) {
  const [fake, stage] = [new FakeCluster(), new Stage()];
  const pod = fake.pod('db-operator-a', container).start();
  pod.log(electionStarted, leaseAcquired, sourceStarted('Cluster'), sourceStarted('ConfigMap'));
  fake.wait(syncSeconds).lease('db-operator-a_1');
  pod.log(workersStarted()).ready();
  stage.objects = [
    deployment(),
    role(...Object.values(rules)),
    binding(),
    object('v1', 'ServiceAccount', 'db-operator'),
  ];
  const put = (...changed: AnyObject[]) => {
    stage.objects = [
      ...stage.objects.filter(({ kind }) => !changed.some((each) => each.kind === kind)),
      ...changed,
    ];
  };
  const remove = (kind: string) => void (stage.objects = stage.objects.filter((each) => each.kind !== kind));
  const check = (...manifests: AnyObject[]) =>
    stage.check(fake, manifests.length > 0 ? manifests : undefined);
  const risks = async (...manifests: AnyObject[]) => idsOf(await check(...manifests));
  return { fake, pod, stage, put, remove, check, risks };
}

const idsOf = ({ risks }: ControllerEntry) => risks?.map(({ id, subject }) => `${id} ${subject}`);
const doubtsOf = ({ unchecked }: ControllerEntry) => unchecked?.map(({ why }) => why).join(' ');

it('a sound controller has no risk and nothing unchecked, also with its own manifests', async () => {
  const { stage, check } = setUp();
  for (const manifests of [[], stage.objects])
    expect(await check(...manifests)).toMatchObject({ verdict: 'healthy', risks: [], unchecked: [] });
});

describe('rights', () => {
  it('a dropped binding is a risk with evidence and a command, and leaves the verdict', async () => {
    const { remove, check } = setUp();
    remove('ClusterRoleBinding');
    const entry = await check();
    expect(entry).toMatchObject({
      verdict: 'healthy',
      risks: [{ id: 'rbac-denied', subject: 'leases', confidence: 'certain' }],
    });
    expect(entry.risks?.[0]?.summary).toContain('nor clusters and configmaps');
    expect(entry.risks?.[0]?.nextSteps[0]?.command).toContain('--serviceaccount=db:db-operator');
  });

  it('without its roles, the group in its log tells its kind from another of that name', async () => {
    const { pod, stage, remove, check } = setUp();
    const loop = { controller: 'cluster', controllerGroup: 'db.example', controllerKind: 'Cluster' };
    pod.log(info('Starting workers', { ...loop, 'worker count': 2 }));
    stage.served.push('fleet.example/v1/clusters/Cluster');
    remove('ClusterRoleBinding');
    expect(await check()).toMatchObject({
      risks: [{ summary: expect.stringContaining('nor clusters and configmaps') }],
      unchecked: [],
    });
  });

  it('is no risk when another authorizer allows it, or it has a kubeconfig', async () => {
    const { stage, put, remove, risks, check } = setUp();
    remove('ClusterRoleBinding');
    stage.reviewed = true;
    expect(await risks()).toEqual([]);
    stage.reviewed = false;
    put(deployment({ args: ['--kubeconfig=/etc/other'] }));
    expect([await risks(), doubtsOf(await check())]).toEqual([
      [],
      expect.stringContaining('credentials of its own'),
    ]);
  });

  it('roles that cannot be read are said to be so', async () => {
    const { stage, remove, check } = setUp();
    remove('ClusterRoleBinding');
    stage.refused = /roles$/;
    const entry = await check();
    expect([idsOf(entry), doubtsOf(entry)]).toEqual([
      [],
      expect.stringContaining('may not list clusterroles'),
    ]);
  });

  it.each([
    ['drop a rule', [role(rules.clusters, rules.leases)], ['rbac-denied configmaps']],
    [
      'drop one verb',
      [role(rules.clusters, rules.leases, rule('', 'configmaps', ['list']))],
      ['rbac-denied configmaps'],
    ],
    ['drop a rule with a new image', [role(rules.clusters, rules.leases), deployment({ image: 'op:2' })], []],
    [
      'drop the lease with a new image',
      [role(rules.clusters, rules.configMaps), deployment({ image: 'op:2' })],
      ['rbac-denied leases'],
    ],
    [
      'name another lease',
      [role(rules.clusters, rules.configMaps, { ...rules.leases, resourceNames: ['other'] })],
      ['rbac-denied leases'],
    ],
    ['narrow it to a namespace', [{ ...binding(), subjects: [] }, binding('db')], ['rbac-denied clusters']],
    [
      'narrow it, and its arguments',
      [{ ...binding(), subjects: [] }, binding('db'), deployment({ args: ['--namespace=db'] })],
      [],
    ],
    [
      'change the account',
      [deployment({}, { serviceAccountName: 'new' }), object('v1', 'ServiceAccount', 'new')],
      ['rbac-denied leases'],
    ],
    [
      'drop a rule with its feature',
      [role(rules.clusters, rules.leases), deployment({ args: ['--sync-config=false'] })],
      [],
    ],
    [
      'drop the lease with its election',
      [role(rules.clusters, rules.configMaps), deployment({ args: ['--leader-elect=false'] })],
      [],
    ],
    [
      'hold a rule to one name',
      [role(rules.clusters, rules.leases, { ...rules.configMaps, resourceNames: ['one'] })],
      ['rbac-denied configmaps'],
    ],
    ['hold only the workload', [deployment()], []],
  ])('manifests that %s', async (_, manifests, expected) => {
    expect(await setUp().risks(...manifests)).toEqual(expected);
  });

  it('no other namespace that grants it something is named', async () => {
    const { fake, remove, put, risks } = setUp();
    remove('ClusterRoleBinding');
    put(binding('db'), binding('payroll'));
    expect(await risks()).toEqual([]);
    expect(
      JSON.stringify(fake.model.standing(fake.key, fake.now)?.assessment.controller.nextStart),
    ).not.toContain('payroll');
  });

  it('an aggregated role has the rules of its parts', async () => {
    const aggregate = { ...role(), aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] } };
    const part = { ...role(...Object.values(rules)), metadata: { name: 'part', labels } };
    expect(await setUp().risks(aggregate, part)).toEqual([]);
    expect(await setUp().risks(aggregate)).toEqual(['rbac-denied leases']);
  });
});

describe('kinds', () => {
  const definition = (plural: string, kind: string, ...versions: [string, boolean][]) =>
    object(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      `${plural}.db.example`,
      {
        spec: {
          group: 'db.example',
          names: { plural, kind },
          versions: versions.map(([name, served]) => ({ name, served })),
        },
      },
      null,
    );
  const withRule = (more: object) => role(...Object.values(rules), more);

  it('a deleted CRD is a risk, even beside a kind of that name in another group', async () => {
    const { stage, risks } = setUp();
    stage.served = ['/v1/configmaps/ConfigMap', 'other.example/v1/clusters/Cluster'];
    expect(await risks()).toEqual(['crd-missing Cluster']);
    expect(await risks(definition('clusters', 'Cluster', ['v1', true]))).toEqual([]);
  });

  it('a kind that neither its roles nor the cluster know needs its failing watch as proof', async () => {
    const { stage, pod, put, risks } = setUp();
    put(role(rule('*', '*', ['*'])));
    stage.served = ['/v1/configmaps/ConfigMap'];
    expect(await risks()).toEqual([]);
    pod.log(watchFailed('Cluster', 'the server could not find the requested resource'));
    expect(await risks()).toEqual(['crd-missing Cluster']);
  });

  it('a version that goes is a risk, and a package that is named otherwise is none', async () => {
    const { stage, put, risks } = setUp();
    const switchedOff = definition('clusters', 'Cluster', ['v1', false], ['v2', true]);
    expect(await risks(switchedOff)).toEqual(['crd-missing Cluster']);
    stage.served = ['/v1/configmaps/ConfigMap', 'db.example/v2/clusters/Cluster'];
    expect(await risks()).toEqual([]);
    put(switchedOff);
    expect(await risks()).toEqual(['crd-missing Cluster']);
  });

  it('only a new kind of its own group must be provided', async () => {
    const { put, risks } = setUp();
    const backups = withRule(rule('db.example', 'backups'));
    expect(await risks(backups)).toEqual(['crd-missing backups.db.example']);
    expect(await risks(backups, definition('backups', 'Backup', ['v1', true]))).toEqual([]);
    expect(await risks(withRule(rule('monitoring.example', 'monitors')))).toEqual([]);
    const installer = rule('apiextensions.k8s.io', 'customresourcedefinitions', ['create']);
    expect(await risks(role(...Object.values(rules), rule('db.example', 'backups'), installer))).toEqual([]);
    put(backups);
    expect([await risks(), await risks(backups)]).toEqual([[], []]);
  });
});

describe('references', () => {
  const mounting = (volume: object) =>
    deployment({ volumeMounts: [{ name: 'v', mountPath: '/v' }] }, { volumes: [{ name: 'v', ...volume }] });
  const fromKey = (source: string) =>
    deployment({ env: [{ name: 'A', valueFrom: { [source]: { name: 'x', key: 'k' } } }] });

  it.each([
    [mounting({ secret: { secretName: 'x' } }), ['mount-failed v']],
    [mounting({ secret: { secretName: 'x', optional: true } }), []],
    [mounting({ projected: { sources: [{ configMap: { name: 'x' } }] } }), ['mount-failed v']],
    [mounting({ persistentVolumeClaim: { claimName: 'x' } }), ['unschedulable claim x']],
    [deployment({}, { volumes: [{ name: 'v', secret: { secretName: 'x' } }] }), []],
    [deployment({ envFrom: [{ secretRef: { name: 'x' } }] }), ['config-missing Secret x']],
  ])('%#', async (workload, expected) => {
    const { put, risks } = setUp();
    put(workload);
    expect(await risks()).toEqual(expected);
  });

  it('a deleted account refuses its pods', async () => {
    const { remove, risks } = setUp();
    remove('ServiceAccount');
    expect(await risks()).toEqual(['pod-rejected service account db-operator']);
  });

  it('a key is looked for in a ConfigMap, and a Secret is only ever asked for as a table without its object', async () => {
    const { stage, put, risks, check } = setUp();
    put(object('v1', 'ConfigMap', 'x', { data: { other: '' } }), object('v1', 'Secret', 'x'));
    expect(await risks(fromKey('configMapKeyRef'))).toEqual(['config-missing ConfigMap x, key k']);
    expect(doubtsOf(await check(fromKey('secretKeyRef')))).toContain('never reads a Secret');
    expect(stage.requests.filter(({ path }) => path.includes('secrets'))).toMatchObject([
      { accept: 'application/json;as=Table;g=meta.k8s.io;v=v1', query: { includeObject: 'None' } },
    ]);
  });

  it('is no risk when the manifests have it or may make it, or when whyz may not look', async () => {
    const { stage, risks, check } = setUp();
    const workload = mounting({ secret: { secretName: 'x' } });
    expect(await risks(workload, object('v1', 'Secret', 'x', {}, null))).toEqual([]);
    expect(await risks(workload, object('v1', 'Secret', 'x', {}, 'elsewhere'))).toEqual(['mount-failed v']);
    const issued = await check(
      workload,
      object('cert-manager.io/v1', 'Certificate', 'c', { spec: { secretName: 'x' } }),
    );
    expect([idsOf(issued), doubtsOf(issued)]).toEqual([
      [],
      expect.stringContaining('Certificate c may create it'),
    ]);
    const budget = object('policy/v1', 'PodDisruptionBudget', 'x', {
      spec: { selector: { matchLabels: { app: 'x' } } },
    });
    expect(await risks(workload, budget)).toEqual(['mount-failed v']);
    const job = object('batch/v1', 'Job', 'j', {
      spec: { template: { spec: { containers: [{ args: ['--secret-name=x'] }] } } },
    });
    const maker = object(rbac, 'Role', 'r', {
      rules: [rule('', 'secrets', ['create']), { ...rule('', 'secrets'), resourceNames: ['x'] }],
    });
    expect([await risks(workload, job), await risks(workload, maker)]).toEqual([[], []]);
    stage.refused = /secrets/;
    expect(doubtsOf(await check(workload))).toBe('It requires Secret x, but whyz may not get secrets in db.');
  });
});

describe('time and memory', () => {
  const clusters = (count: number, createdAt: number) =>
    Array.from({ length: count }, (_, index) => ({
      ...object('db.example/v1', 'Cluster', ''),
      metadata: { name: `${createdAt}-${index}`, creationTimestamp: new Date(createdAt).toISOString() },
    }));

  it.each([
    [200, 200, []],
    [200, 1000, ['cache-sync-timeout Cluster']],
    [5, 1000, []],
  ])('a sync of 30 s with %d objects, and %d more since', async (then, more, expected) => {
    const { fake, put, risks } = setUp({ syncSeconds: 30 });
    put(...clusters(then, fake.now - 60_000), ...clusters(more, fake.now + 1000));
    expect(await risks()).toEqual(expected);
    expect(await risks(deployment({ args: ['--cache-sync-timeout=1h'] }))).toEqual([]);
    expect((await risks(deployment({ args: ['--cache-sync-timeout=20s'] })))?.[0]).toContain(
      'cache-sync-timeout',
    );
  });

  it('growth from a start that cannot be scaled is said to be unchecked', async () => {
    const { fake, put, check } = setUp();
    put(...clusters(50, fake.now - 60_000), ...clusters(6000, fake.now + 1000));
    const entry = await check();
    expect([idsOf(entry), doubtsOf(entry)]).toEqual([
      [],
      expect.stringContaining('6,050 Cluster objects, of which 50'),
    ]);
  });

  it('a probe is too short only for an endpoint that waits for the start', async () => {
    const readiness = probeFact({ http: { scheme: 'http', port: 8081, path: '/readyz' } });
    const { risks } = setUp({
      syncSeconds: 60,
      container: { probes: { startup: null, liveness: null, readiness } },
    });
    const probing = (path: string, failureThreshold: number) =>
      deployment({ startupProbe: { httpGet: { port: 8081, path }, periodSeconds: 10, failureThreshold } });
    expect(await risks(probing('/readyz', 3))).toEqual(['probe-killed startup probe /readyz']);
    expect([await risks(probing('/readyz', 7)), await risks(probing('/healthz', 3))]).toEqual([[], []]);
  });

  it('a limit is too low if it is below the peak, and no run has proved it', async () => {
    const limited = (memory: string) => deployment({ resources: { limits: { memory } } });
    const { fake, pod, risks, check } = setUp({ container: { memoryLimitBytes: 2 ** 28 } });
    expect(doubtsOf(await check(limited('64Mi')))).toContain('no metric of its memory');
    for (const residentBytes of [300 * 2 ** 20, 50 * 2 ** 20]) {
      const reading = { queues: [], loops: [], leader: true, residentBytes };
      fake.wait(1).observe({ type: 'metrics', controller: fake.key, run: pod.run, route: 'pod-ip', reading });
    }
    expect([await risks(limited('64Mi')), await risks(limited('256Mi'))]).toEqual([
      ['oom-killed manager'],
      [],
    ]);
  });
});

describe('its own webhook', () => {
  const service = object('v1', 'Service', 'hook', { spec: { selector: labels } });
  const configuration = (change: object = {}) =>
    object(
      'admissionregistration.k8s.io/v1',
      'MutatingWebhookConfiguration',
      'hook',
      {
        webhooks: [
          {
            name: 'pods.db.example',
            clientConfig: { service: { namespace: 'db', name: 'hook' } },
            rules: [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] }],
            ...change,
          },
        ],
      },
      null,
    );
  const exempt = {
    matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['db'] }],
  };
  const risk = ['pod-rejected webhook pods.db.example'];

  it.each([
    [{}, {}, risk],
    [{}, { replicas: 2 }, []],
    [{}, { replicas: 2, strategy: { type: 'Recreate' } }, risk],
    [{ failurePolicy: 'Ignore' }, {}, []],
    [{ namespaceSelector: exempt }, {}, []],
    [{ objectSelector: { matchLabels: { inject: 'yes' } } }, {}, []],
    [{ matchConditions: [{ name: 'a', expression: 'true' }] }, {}, []],
  ])('with %j and %j', async (webhook, spec, expected) => {
    expect(await setUp().risks(service, configuration(webhook), deployment({}, {}, spec))).toEqual(expected);
  });
});

describe('Ready only once it leads', () => {
  const readinessProbe = { httpGet: { port: 8081, path: '/healthz' } };
  function withStandby(isReady: boolean) {
    const container = { probes: { startup: null, liveness: null, readiness: probeFact() } };
    const set = setUp({ container });
    const standby = set.fake.pod('db-operator-b', container).start().log(electionStarted);
    if (isReady) standby.ready();
    set.fake.wait(60).lease('db-operator-a_1');
    return set;
  }

  it.each([
    [false, {}, ['check-failing rollout strategy']],
    [false, { strategy: { type: 'Recreate' } }, []],
    [false, { strategy: { rollingUpdate: { maxUnavailable: '100%' } } }, []],
    [true, {}, []],
  ])('with a standby that is Ready: %s, and %j', async (isReady, spec, expected) => {
    expect(await withStandby(isReady).risks(deployment({ readinessProbe }, {}, spec))).toEqual(expected);
  });
});

it('whyz/ignore accepts a risk, and a viewer without logs is told of none', async () => {
  const { fake, remove, check } = setUp();
  remove('ServiceAccount');
  const annotations = { 'whyz/ignore': 'pod-rejected' };
  const entry = await check({ ...deployment(), metadata: { name: 'db-operator', annotations } });
  expect(entry).toMatchObject({ risks: [], ignored: [{ id: 'pod-rejected' }] });
  const [seen] = fake.model.entries(fake.now, { everywhere: 'pods', namespaces: new Map() });
  expect([seen?.risks, seen?.ignored]).toEqual([undefined, []]);
});
