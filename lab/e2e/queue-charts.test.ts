import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerDetail } from '../../lib/view/detail';
import type { Report } from '../../server/feed/report';
import { connectLab } from '../cluster/lab';
import { toolPath } from '../cluster/tools';
import { until } from '../cluster/wait';
import { run } from '../sandbox/programs';
import {
  kubeControllerManager,
  kubeScheduler,
  proxiedMetrics,
  securedMetrics,
  type Scenario,
} from '../scenarios';
import { allow, grant, serviceAccount } from '../scenarios/builders/access';
import { deployment } from '../scenarios/builders/workload';
import { knativeStates } from '../scenarios/frameworks/knative';
import { prometheus } from '../scenarios/prometheus';
import { helm, withChart } from './helm';
import { runWhyz, startWhyz } from './whyz';

const lab = connectLab();
const PATIENCE_MS = 120_000;
/** How much Prometheus has scraped when whyz starts. */
const PAST_S = 15;

const secured = securedMetrics({ namespace: 'qc-secured', leaderElection: false });
const scraped = [
  { scenario: secured, scheme: 'https', port: 8443 },
  {
    scenario: proxiedMetrics({ namespace: 'qc-proxied', leaderElection: false }),
    scheme: 'https',
    port: 8443,
  },
  { scenario: kubeControllerManager({ namespace: 'qc-manager' }), scheme: 'https', port: 10257 },
  { scenario: kubeScheduler({ namespace: 'qc-scheduler' }), scheme: 'https', port: 10259 },
  { scenario: knativeStates().sound, scheme: 'http', port: 9090 },
] as const;
const controllers = scraped.map(({ scenario }) => scenario);
const targets = scraped.map(({ scenario, ...endpoint }) => ({ namespace: scenario.namespace, ...endpoint }));
// Two jobs scrape the first, as two monitors often do.
const clusters = prometheus('qc-monitoring', [...targets, targets[0]!]);
const tenants = prometheus('qc-a-tenant', []);
const all = [tenants, clusters, ...controllers];
const namespaces = controllers.map(({ namespace }) => `--namespace=${namespace}`);

const release = { name: 'whyz', namespace: 'qc-whyz' };
const viewer = { namespace: secured.namespace, name: 'viewer' };
const viewerAccess = [
  serviceAccount(viewer),
  ...grant(viewer, 'read', [allow('', ['pods'], ['get', 'list'])]),
];

const ipIn = (namespace: string) =>
  lab.kubectl(['get', 'pods', '-n', namespace, '-o=jsonpath={.items[0].status.podIP}']);

function queuesOf(scenario: Scenario, read: (key: string) => Promise<ControllerDetail | null>, least = 2) {
  const probe = async () => {
    const { queues } = (await read(controllerKey(scenario)))!.focus!;
    const drawn = queues.value?.filter(
      ({ samples }) => samples.filter(({ depth }) => depth !== null).length >= least,
    );
    expect(drawn?.length, JSON.stringify(queues).slice(0, 400)).toBeGreaterThan(0);
    return drawn!;
  };
  return until(`the queues of ${scenario.name}`, probe, PATIENCE_MS);
}

beforeAll(async () => {
  for (const scenario of all) await scenario.install(lab);
  await lab.apply(viewerAccess);
  await withChart(['install', '--wait', '--create-namespace'], release, {});
});

afterAll(async () => {
  await helm(['uninstall', release.name, '-n', release.namespace, '--ignore-not-found']);
  await Promise.all([lab.remove(viewerAccess), ...all.map((scenario) => scenario.remove(lab))]);
});

test("with the chart's defaults, each has its queues", async () => {
  const url = `http://${await ipIn(release.namespace)}:7333/api/controllers`;
  const headers = { authorization: `Bearer ${await lab.token(viewer.namespace, viewer.name)}` };
  const read = async (key: string) =>
    (await (await fetch(`${url}/${key}`, { headers })).json()) as ControllerDetail;
  for (const queues of await Promise.all(controllers.map((scenario) => queuesOf(scenario, read))))
    expect(queues[0]).not.toHaveProperty('via');
});

test("a laptop with only a kubeconfig gets them and their past from the cluster's Prometheus, not a tenant's", async () => {
  const query = `count(count by (namespace) (up offset ${PAST_S}s == 1))`;
  const url = `http://${await ipIn(clusters.namespace)}:9090/api/v1/query?query=${encodeURIComponent(query)}`;
  const hasPast = async () => (await (await fetch(url)).text()).includes(`"${controllers.length}"]`);
  await until('Prometheus to have a past', hasPast, PATIENCE_MS + PAST_S * 1000);

  const startedAt = Date.now();
  const args = ['--kubeconfig', lab.kubeconfig, ...namespaces];
  const whyz = await startWhyz(args);
  onTestFinished(async () => void (await whyz.stop()));
  const source = 'Prometheus at qc-monitoring/prometheus-operated';
  for (const scenario of controllers) {
    await expect
      .poll(async () => (await queuesOf(scenario, whyz.detail))[0]?.pastVia, { timeout: PATIENCE_MS })
      .toBe(source);
    const times = (await queuesOf(scenario, whyz.detail)).flatMap(({ samples }) =>
      samples.map(({ at }) => at),
    );
    expect(Math.min(...times)).toBeLessThan(startedAt - (PAST_S - 3) * 1000);
  }
  const [own] = await queuesOf(secured, whyz.detail);
  expect(own).toMatchObject({ via: { source }, workers: { value: { total: 1 } } });
});

test('status on the laptop reads the secured ones through the Service proxy', async () => {
  const args = ['status', '--json', '--kubeconfig', lab.kubeconfig, ...namespaces];
  const withQueues = async () => {
    const report = JSON.parse((await runWhyz(args, { wrap: lab.laptopCommand })).stdout) as Report;
    return report.controllers.filter(({ queues }) => queues.length > 0).length;
  };
  await expect.poll(withQueues, { timeout: PATIENCE_MS }).toBe(controllers.length);
});

test('the Service proxy passes on no credential', async () => {
  const echo = { namespace: tenants.namespace, name: 'echo' };
  const labels = { app: 'echo' };
  const script = `require('http').createServer((q, r) => r.end(JSON.stringify(q.headers))).listen(9090)`;
  await lab.apply([
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: echo,
      spec: { selector: labels, ports: [{ name: 'web', port: 9090 }] },
    },
    deployment({
      ...echo,
      labels,
      containers: [{ name: 'echo', image: 'node', command: ['node', '-e', script] }],
    }),
    ...grant(viewer, 'proxy', [allow('', ['services/proxy'], ['get'])], tenants.namespace),
  ]);
  const path = `/api/v1/namespaces/${tenants.namespace}/services/echo:web/proxy/`;
  const kubeconfig = await lab.kubeconfigFor(viewer.namespace, viewer.name);
  const answer = await until('the proxy to answer', () =>
    run(toolPath('kubectl'), ['--kubeconfig', kubeconfig, 'get', '--raw', path]),
  );
  expect(JSON.parse(answer)).toHaveProperty('user-agent');
  expect(JSON.parse(answer)).not.toHaveProperty('authorization');
});

test('with no Prometheus, the suggested command is enough, with no restart', async () => {
  const whyz = await startWhyz([
    '--kubeconfig',
    lab.kubeconfig,
    '-n',
    secured.namespace,
    `--prometheus=http://${await ipIn(tenants.namespace)}:9090`,
  ]);
  onTestFinished(async () => void (await whyz.stop()));
  const command = await until('a remedy', async () => {
    const queues = (await whyz.detail(controllerKey(secured)))?.focus?.queues;
    return queues?.basis === 'unknown' && queues.remedy?.command;
  });
  const path = `PATH=${dirname(toolPath('kubectl'))}:/usr/bin:/bin`;
  expect(command).not.toContain(secured.namespace);
  const output = await run('env', [
    path,
    `KUBECONFIG=${lab.kubeconfig}`,
    `KUBECACHEDIR=${lab.dir}/cache`,
    'sh',
    '-ec',
    command,
  ]);
  expect(output.match(/ created$/gm)).toHaveLength(4);
  expect((await queuesOf(secured, whyz.detail, 1))[0]).not.toHaveProperty('via');
});
