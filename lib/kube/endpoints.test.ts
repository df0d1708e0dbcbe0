import type { V1Container } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import type { Settings } from '../observations/facts';
import { metricsCandidates, readyzCandidates, type Candidate } from './endpoints';
import { summarizePod } from './pod';
import type { Raw } from './raw';

type Container = Partial<Raw<V1Container>>;

function searches(containers: Container[], annotations = {}, workloadSettings: Settings = {}) {
  const spec = { containers: containers.map((container, index) => ({ name: `c${index}`, ...container })) };
  const pod = summarizePod({ metadata: { annotations }, spec });
  return pod.fact.containers.map((container) => ({
    pod,
    container,
    workloadSettings,
    loggedMetricsAddress: null,
  }));
}

function shown(candidates: Candidate[] | 'off') {
  if (candidates === 'off') return 'off';
  return candidates
    .map(
      ({ endpoint: { scheme, port, path }, loopback }) =>
        `${scheme}://${loopback ? 'lo' : ''}:${port}${path}`,
    )
    .join(' ');
}

test.each<[Container, string]>([
  [
    {
      readinessProbe: { httpGet: { path: '/ready', port: 'web' } },
      ports: [{ name: 'web', containerPort: 81 }],
    },
    'http://:81/ready',
  ],
  [
    { livenessProbe: { httpGet: { path: '/healthz', port: 10257, host: '127.0.0.1', scheme: 'HTTPS' } } },
    'https://lo:10257/readyz https://lo:10257/healthz',
  ],
  [{ args: ['--health-probe-bind-address', ':8081'] }, 'http://:8081/readyz http://:8081/healthz'],
  [{ readinessProbe: { tcpSocket: { port: 5432 } }, ports: [{ containerPort: 5432 }] }, ''],
])('readiness of %j is at "%s"', (container, expected) => {
  expect(shown(readyzCandidates(searches([container])[0]!))).toBe(expected);
});

test.each<[Container, string]>([
  [{ args: ['--metrics-bind-address=:8443'] }, 'https://:8443/metrics'],
  [{ args: ['--metrics-bind-address=:8443', '--metrics-secure=false'] }, 'http://:8443/metrics'],
  [{ args: ['--metrics-bind-address=[::1]:9000', '--metrics-secure'] }, 'https://lo:9000/metrics'],
  [{ args: ['--metrics-addr=elsewhere.example:8080'] }, 'http://:8080/metrics'],
  [{ args: ['--metrics-bind-address=0'], ports: [{ name: 'metrics', containerPort: 80 }] }, 'off'],
  [
    { args: ['--metrics-addr=$(ADDR)'], ports: [{ name: 'http-metrics', containerPort: 80 }] },
    'http://:80/metrics',
  ],
  [{ args: ['--secure-port=10259', '--bind-address=127.0.0.1'] }, 'https://lo:10259/metrics'],
  [{ ports: [{ name: 'metrics', containerPort: 8125, protocol: 'UDP' }] }, ''],
])('metrics of %j are at "%s"', (container, expected) => {
  expect(shown(metricsCandidates(searches([container])[0]!))).toBe(expected);
});

test("a pod's setting beats its workload's, and goes to the container that has the port", () => {
  const workload = { metrics: { scheme: 'http' as const, port: 1, path: '/metrics' } };
  const found = searches([{}, { ports: [{ containerPort: 9000 }] }], { 'whyz/metrics': ':9000/m' }, workload);
  expect(found.map((search) => shown(metricsCandidates(search)))).toEqual(['', 'http://:9000/m']);
});

test('prometheus.io annotations go to the controller, not to a sidecar listed before it', () => {
  const annotations = { 'prometheus.io/port': '9402', 'prometheus.io/path': '/stats' };
  const found = searches([{}, { args: ['--leader-elect'] }], annotations);
  expect(found.map((search) => shown(metricsCandidates(search)))).toEqual(['', 'http://:9402/stats']);
});

const portsOf = (containers: Container[]) =>
  searches(containers).map((search) =>
    (metricsCandidates(search) as Candidate[]).map(({ endpoint }) => `${endpoint.scheme}:${endpoint.port}`),
  );

test("a proxy sidecar's port is its controller's, and comes before loopback", () => {
  const proxy = {
    args: ['--secure-listen-address=0.0.0.0:8443', '--upstream=http://127.0.0.1:8080/'],
    ports: [{ name: 'https-metrics', containerPort: 8443 }],
  };
  expect(portsOf([proxy, { args: ['--leader-elect'] }])).toEqual([[], ['https:8443', 'http:8080']]);
});

test("a sole port is tried, unless it is a webhook's", () => {
  expect(portsOf([{ ports: [{ containerPort: 7000 }] }])).toEqual([['http:7000']]);
  expect(portsOf([{ ports: [{ name: 'webhook-server', containerPort: 7000 }] }])).toEqual([[]]);
});
