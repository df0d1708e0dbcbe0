import { expect, test } from 'vitest';
import { monitoredEndpoints, type Monitor } from './monitors';
import { summarizePod } from './pod';

const labels = { app: 'op' };
const ports = [{ name: 'admin', containerPort: 7000 }];
const pod = summarizePod({
  metadata: { namespace: 'db', labels },
  spec: { containers: [{ name: 'op', ports }] },
});
const service = {
  metadata: { labels },
  spec: { selector: labels, ports: [{ name: 'web', port: 80, targetPort: 'admin' }] },
};
const endpointsOf = (namespace: string, spec: Monitor['spec']) =>
  monitoredEndpoints(
    pod,
    [{ metadata: { namespace }, spec: { selector: { matchLabels: labels }, ...spec } }],
    [service],
  );

test('a ServiceMonitor leads through its Service, and a PodMonitor directly', () => {
  const endpoint = { scheme: 'https', port: 7000, path: '/stats' };
  expect(endpointsOf('db', { endpoints: [{ port: 'web', scheme: 'HTTPS', path: '/stats' }] })).toEqual([
    endpoint,
  ]);
  expect(
    endpointsOf('db', { podMetricsEndpoints: [{ port: 'admin', scheme: 'https', path: '/stats' }] }),
  ).toEqual([endpoint]);
  expect(
    endpointsOf('db', { selector: { matchLabels: { app: 'other' } }, endpoints: [{ port: 'web' }] }),
  ).toEqual([]);
});

test('a monitor in another namespace must ask for this one, and chooses no path', () => {
  const endpoints = [{ port: 'web', path: '/quit' }];
  expect(endpointsOf('tenant', { endpoints })).toEqual([]);
  expect(
    endpointsOf('tenant', { podMetricsEndpoints: [{ portNumber: 22 }], namespaceSelector: { any: true } }),
  ).toEqual([]);
  expect(endpointsOf('tenant', { endpoints, namespaceSelector: { any: true } })).toEqual([
    { scheme: 'http', port: 7000, path: '/metrics' },
  ]);
});
