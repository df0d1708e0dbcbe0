// Runs each kind of command that a rule suggests, through a shell, against the workload that it was suggested for.
import { dirname } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { summarizePod } from '../../lib/kube/pod';
import { summarizeWorkload } from '../../lib/kube/workload';
import { error, forbidden, info, watchFailed, workersStarted } from '../../lib/testing/lines';
import { FakeCluster } from '../../lib/testing/fake-cluster';
import type { FakePod } from '../../lib/testing/fake-pod';
import { connectLab } from '../cluster/lab';
import { toolPath } from '../cluster/tools';
import { until } from '../cluster/wait';
import { run } from '../sandbox/programs';

const lab = connectLab();
const namespace = 'commands';
const get = async (...words: string[]) =>
  JSON.parse(await lab.kubectl(['-n', namespace, 'get', ...words, '-o', 'json']));
const denied = (verb: string, scope?: string) =>
  forbidden('secrets', verb, scope).replace('db:db-operator', `${namespace}:operator`);
const httpGet = {
  host: '127.0.0.1',
  port: 8081,
  path: '/healthz',
  httpHeaders: [{ name: 'Host', value: 'probe' }],
};

beforeAll(async () => {
  const labels = { app: 'operator' };
  const securityContext = {
    ...{ runAsUser: 65532, runAsNonRoot: true, allowPrivilegeEscalation: false },
    ...{ capabilities: { drop: ['ALL'] }, seccompProfile: { type: 'RuntimeDefault' } },
  };
  const manager = {
    name: 'manager',
    image: 'operator:1',
    securityContext,
    livenessProbe: { httpGet },
    resources: { limits: { memory: '64Mi' } },
  };
  const template = {
    metadata: { labels, annotations: { 'lab.whyz/scripted': 'true' } },
    spec: { serviceAccountName: 'operator', containers: [manager] },
  };
  await lab.apply([
    {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: {
        name: namespace,
        labels: {
          'pod-security.kubernetes.io/enforce': 'restricted',
          'pod-security.kubernetes.io/enforce-version': 'v1.33',
        },
      },
    },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace, name: 'operator' } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { namespace, name: 'operator' },
      spec: { selector: { matchLabels: labels }, template },
    },
  ]);
  await until('its pod', async () => (await get('pods')).items.length > 0);
});

/** Runs every command that whyz gives when `happens` befalls the real workload, and returns them. */
async function follow(happens: (pod: FakePod, fake: FakeCluster) => unknown) {
  const fake = new FakeCluster({
    ...summarizeWorkload('Deployment', await get('deployment', 'operator')).fact,
    rollout: undefined,
  });
  const { fact } = summarizePod((await get('pods')).items[0]);
  const waiting = { state: { kind: 'waiting', reason: null, message: null }, ready: false } as const;
  happens(fake.pod(fact.name, { ...fact.containers[0], ...waiting }, { ...fact, conditions: [] }), fake);
  const { cause, warnings } = fake.entry();
  const commands = (cause ?? warnings[0])?.nextSteps.flatMap(({ command }) => command ?? []) ?? [];
  const env = `export KUBECONFIG=${lab.kubeconfig} HOME=${lab.dir} PATH=${dirname(toolPath('kubectl'))}:$PATH`;
  for (const command of commands) await run('sh', ['-ec', `${env}\n${command}`]);
  return commands.join('\n');
}

const dies = (text: string) => follow((pod) => pod.start().log(error('Fatal', text)).exit(1));
const template = async () => (await get('deployment', 'operator')).spec.template.spec.containers[0];

test('a debugger that may signal the process is admitted under the restricted standard', async () => {
  await follow((pod, fake) => [pod.start().log(info('Loading')), fake.wait(100)]);
  expect((await get('pods')).items[0].spec.ephemeralContainers).toMatchObject([
    {
      targetContainerName: 'manager',
      command: ['kill', '-QUIT', '1'],
      securityContext: { runAsUser: 65532 },
    },
  ]);
});

test('two grants on one resource both succeed, as the checks after them confirm', async () => {
  for (const verb of ['list', 'patch'])
    expect(await dies(denied(verb, `in the namespace "${namespace}"`))).toContain('can-i');
  expect(await dies(denied('delete'))).toContain('clusterrolebinding');
});

test.each([
  'no matches for kind "Backup" in version "apps/v1beta1"',
  'Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout',
  'dial tcp db.shop.svc:5432: connect: connection refused',
  'open /certs/tls.crt: no such file or directory',
  'listen tcp :8080: bind: address already in use',
  'mkdir /data: permission denied',
  'the server has asked for the client to provide credentials',
  'ApiException: (403) Forbidden',
])('the commands that only look succeed for: %s', async (text) => {
  expect(await dies(text)).toContain('kubectl');
});

test('an annotation accepts a part that is out', async () => {
  const line = watchFailed('Backup', 'the server could not find the requested resource');
  await follow((pod) => pod.start().ready().log(workersStarted(), line, line, line));
  expect((await get('deployment', 'operator')).metadata.annotations['whyz/ignore']).toBe('degraded=Backup');
});

test('the startup probe keeps the host and the headers, and the memory limit is raised', async () => {
  await follow((pod, fake) => {
    pod.start();
    fake.wait(30);
    pod.log(info('Still loading')).event('Unhealthy', 'Liveness probe failed: connection refused');
    pod.event('Killing', 'Container manager failed liveness probe, will be restarted', 'Normal').exit(137);
  });
  await follow((pod) => pod.start().exit(137, 'OOMKilled'));
  expect(await template()).toMatchObject({
    startupProbe: { httpGet, failureThreshold: 60 },
    resources: { limits: { memory: '128Mi' } },
  });
});
