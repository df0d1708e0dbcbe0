import type { V1Pod } from '@kubernetes/client-node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerDetail } from '../../lib/view/detail';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { NEVER_ABORTED } from '../../server/cluster/testing/servers';
import { createTokenApi } from '../../server/cluster/token-api';
import { METRICS_TOKEN } from '../../server/collect/limits';
import { claimsOf } from '../../server/system/token-claims';
import type { Report } from '../../server/feed/report';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { loopbackMetrics, panicking, securedMetrics, type Scenario } from '../scenarios';
import { allow, grant, serviceAccount } from '../scenarios/builders/access';
import { helm, withChart, type Release } from './helm';

const lab = connectLab();
const PATIENCE_MS = 180_000;

const secured = securedMetrics({ namespace: 'install-secured', leaderElection: false });
const crashing = panicking({ namespace: 'install-crashing', maxBackoff: '10s' });
const loopback = loopbackMetrics({ namespace: 'install-loopback' });
const scenarios = [secured, crashing, loopback];

const wide = { name: 'whyz', namespace: 'install-wide' };
const narrow = { name: 'whyz', namespace: 'install-narrow' };
const narrowValues = {
  namespaces: [secured.namespace, loopback.namespace],
  rbac: { portForward: true },
  history: { persistent: true, storageClass: 'install' },
  basePath: '/whyz',
  workloads: [{ namespace: secured.namespace, name: secured.name, settings: { 'whyz/queue-limit': 4321 } }],
};

const viewer = { namespace: wide.namespace, name: 'viewer' };
const surroundings = [
  ...[wide, narrow].map(({ namespace: name }) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  })),
  serviceAccount(viewer),
  ...grant(viewer, 'read', [allow('', ['pods', 'pods/log'], ['get', 'list'])]),
  // The lab has no provisioner.
  {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'install' },
    spec: {
      storageClassName: 'install',
      capacity: { storage: '3Gi' },
      accessModes: ['ReadWriteOnce'],
      hostPath: { path: '/install' },
    },
  },
];
let viewerToken: string;

async function podOf({ namespace }: Release): Promise<V1Pod> {
  const { items } = JSON.parse(await lab.kubectl(['get', 'pods', '-n', namespace, '-o=json'])) as {
    items: V1Pod[];
  };
  expect(items).toHaveLength(1);
  return items[0]!;
}

/** Services lead nowhere in the lab, so this is the pod's address. */
async function urlOf(release: Release): Promise<string> {
  return `http://${(await podOf(release)).status!.podIP}:7333${release === narrow ? '/whyz' : ''}`;
}

async function read<Body>(url: string): Promise<Body> {
  const response = await fetch(url, { headers: { authorization: `Bearer ${viewerToken}` } });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Body;
}

async function expectDetail(release: Release, scenario: Scenario, shape: object): Promise<ControllerDetail> {
  const url = `${await urlOf(release)}/api/controllers/${controllerKey(scenario)}`;
  const probe = async () => {
    const detail = await read<ControllerDetail>(url);
    expect(detail).toMatchObject(shape);
    return detail;
  };
  return until(url, probe, PATIENCE_MS);
}

const metricsSignal = (signal: object) => ({
  signals: expect.arrayContaining([expect.objectContaining({ signal: 'metrics', ...signal })]) as unknown,
});

async function may(account: string, { namespace }: Release, ...request: string[]): Promise<boolean> {
  const as = `--as=system:serviceaccount:${namespace}:${account}`;
  return lab.kubectl(['auth', 'can-i', as, ...request]).then(
    () => true,
    () => false,
  );
}

beforeAll(async () => {
  await lab.apply(surroundings);
  viewerToken = await lab.token(viewer.namespace, viewer.name);
  for (const scenario of scenarios) await scenario.install(lab);
  await Promise.all([
    withChart(['install', '--wait'], wide, {}),
    withChart(['install', '--wait'], narrow, narrowValues),
  ]);
});

afterAll(async () => {
  await Promise.all(
    [wide, narrow].map(({ name, namespace }) =>
      helm(['uninstall', name, '-n', namespace, '--ignore-not-found']),
    ),
  );
  await Promise.all([lab.remove(surroundings), ...scenarios.map((scenario) => scenario.remove(lab))]);
});

describe.each([wide, narrow])('in $namespace', (release) => {
  test('it runs under its own account, where the restricted profile is enforced', async () => {
    const { spec, status } = await podOf(release);
    expect(spec?.serviceAccountName).toBe('whyz');
    expect(status?.containerStatuses).toMatchObject([{ ready: true, restartCount: 0 }]);
    const unrestricted = ['run', 'plain', '--image=webapp', '-n', release.namespace, '--dry-run=server'];
    await expect(lab.kubectl(unrestricted)).rejects.toThrow('violates PodSecurity');
  });

  test('ready means surveyed, and the data needs a sign-in', async () => {
    const url = await urlOf(release);
    expect((await read<Report>(`${url}/api/controllers`)).source.surveyed).toBe(true);
    expect((await fetch(`${url}/api/controllers`)).status).toBe(401);
  });

  test('it reads secured metrics with the token of the second account', async () => {
    await expectDetail(release, secured, {
      verdict: 'healthy',
      queues: [{ name: 'topic' }],
      focus: metricsSignal({ available: true, route: 'pod-ip' }),
    });
  });

  test('the token that it shows to pods lasts ten minutes, and opens neither whyz', async () => {
    const kubeconfig = await lab.kubeconfigFor(release.namespace, 'whyz');
    const api = createTokenApi(loadCluster({ kubeconfig, env: {} as NodeJS.ProcessEnv })!, NEVER_ABORTED);
    const token = await api.issue(
      { namespace: release.namespace, name: 'whyz-metrics' },
      METRICS_TOKEN.lifeSeconds,
    );
    expect(claimsOf(token).exp! * 1000).toBeLessThanOrEqual(Date.now() + 600_000);
    for (const url of await Promise.all([wide, narrow].map(urlOf))) {
      for (const path of ['/metrics', '/api/controllers']) {
        const response = await fetch(url + path, { headers: { authorization: `Bearer ${token}` } });
        expect([response.status, await response.text()]).toEqual([401, expect.stringContaining('to pods')]);
      }
    }
    for (const name of ['whyz', 'default'])
      await expect(api.issue({ namespace: release.namespace, name }, 600)).rejects.toMatchObject({
        status: 403,
      });
  });

  test('neither account has the rights of the other, or any to Secrets', async () => {
    const inNamespace = ['-n', secured.namespace];
    const answers = await Promise.all([
      may('whyz', release, 'list', 'pods', ...inNamespace),
      may('whyz-metrics', release, 'get', '/metrics'),
      may('whyz', release, 'get', '/metrics'),
      may('whyz-metrics', release, 'list', 'pods', ...inNamespace),
      may('whyz', release, 'list', 'secrets', ...inNamespace),
      may('whyz', release, 'get', 'secrets', '-n', release.namespace),
    ]);
    expect(answers).toEqual([true, true, false, false, false, false]);
  });
});

describe('with the defaults', () => {
  test('it explains a crash from its log, lacks no right, and does not watch itself', async () => {
    await expectDetail(wide, crashing, { verdict: 'failing', cause: { id: 'panic' } });
    const { source, controllers } = await read<Report>(`${await urlOf(wide)}/api/controllers`);
    expect(controllers.filter(({ name }) => name === 'whyz')).toEqual([]);
    expect(source.blindSpots.filter(({ problem }) => !problem.startsWith('whyz cannot read'))).toEqual([]);
  });

  test('it says that metrics on loopback need port-forward', async () => {
    const why = expect.stringContaining('port-forward') as unknown;
    await expectDetail(wide, loopback, { focus: metricsSignal({ available: false, why }) });
  });
});

describe('with Roles', () => {
  test('it sees its namespaces only, and takes the rest for no fault', async () => {
    await expectDetail(narrow, loopback, { verdict: 'healthy' });
    const { controllers, source } = await read<Report>(`${await urlOf(narrow)}/api/controllers`);
    expect(controllers.map(({ key }) => key).sort()).toEqual([loopback, secured].map(controllerKey));
    expect(Object.fromEntries(source.blindSpots.map((spot) => [spot.resource, spot.outOfScope]))).toEqual({
      nodes: true,
      clusterroles: true,
      clusterrolebindings: true,
      validatingwebhookconfigurations: true,
      mutatingwebhookconfigurations: true,
    });
    expect(await may('whyz', narrow, 'list', 'pods', '-n', crashing.namespace)).toBe(false);
    // An administrator who pastes the check gets the answer for whyz's account.
    const [check] = source.blindSpots[0]!.remedy!.command!.split('\n');
    expect(check).toContain(`--as=system:serviceaccount:${narrow.namespace}:whyz`);
    await expect(lab.kubectl(check!.split(' ').slice(1))).rejects.toThrow();
  });

  test('port-forward and settings for workloads take effect', async () => {
    await expectDetail(narrow, loopback, {
      focus: metricsSignal({ available: true, route: 'port-forward' }),
    });
    await expectDetail(narrow, secured, { queues: [{ limit: { value: { items: 4321 } } }] });
  });

  test('an upgrade lifts the blind spots, and keeps the history and the metrics token', async () => {
    const { pods } = await expectDetail(narrow, secured, { verdict: 'healthy' });
    await lab.kubectl(['delete', 'pod', '-n', secured.namespace, pods[0]!.name]);
    await withChart(['upgrade', '--wait'], narrow, {
      ...narrowValues,
      rbac: { readClusterScoped: true },
    });
    await expectDetail(narrow, secured, {
      attempts: expect.arrayContaining([expect.objectContaining({ pod: pods[0]!.name })]) as unknown,
      focus: metricsSignal({ available: true }),
    });
    expect((await read<Report>(`${await urlOf(narrow)}/api/controllers`)).source.blindSpots).toEqual([]);
  });

  test('without its Roles it is alive, and not ready', async () => {
    await withChart(['upgrade'], narrow, { ...narrowValues, rbac: { create: false }, stacks: false });
    const answer = async () => {
      const url = await urlOf(narrow);
      const [alive, ready] = await Promise.all([fetch(`${url}/healthz`), fetch(`${url}/readyz`)]);
      return [alive.status, ready.status, await ready.text()];
    };
    await expect
      .poll(answer, { timeout: PATIENCE_MS, interval: 1000 })
      .toEqual([200, 503, expect.stringContaining('cannot list workloads')]);
  });
});
