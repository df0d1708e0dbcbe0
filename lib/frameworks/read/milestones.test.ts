import { describe, expect, it } from 'vitest';
import { parseLogLine } from '../../parse/log/line';
import { readMilestone } from './milestones';
import type { Milestone } from './framework';

const zap = (msg: string, fields: object = {}) => JSON.stringify({ level: 'info', msg, ...fields });
const klog = (body: string) => `I0304 10:00:00.000000       1 file.go:12] ${body}`;
const read = (line: string) => readMilestone(parseLogLine(line, null));

const ORIGIN = 'k8s.io/client-go/informers/factory.go:160';
const WAIT = 'failed to wait for widget caches to sync';
const TIMED_OUT = 'timed out waiting for cache to be synced';
const NO_MATCH = 'no matches for kind "Widget" in version "example.com/v1"';
const POD_FAILING: Milestone = { kind: 'source-failing', source: 'Pod', error: 'pods is forbidden' };

const CASES: [Milestone, ...string[]][] = [
  [{ kind: 'manager-starting' }, zap('starting manager'), zap('Starting manager')],
  [
    { kind: 'server-started', server: 'probe', address: ':8081' },
    zap('starting server', { name: 'health probe', addr: ':8081' }),
    zap('Starting server', { kind: 'health probe', addr: { IP: '::', Port: 8081 } }),
  ],
  [
    { kind: 'server-started', server: 'pprof', address: ':8082' },
    zap('starting server', { name: 'pprof', addr: ':8082' }),
  ],
  [
    { kind: 'server-started', server: 'metrics', address: ':8443' },
    zap('Serving metrics server', { bindAddress: ':8443' }),
  ],
  [
    { kind: 'server-started', server: 'webhook', address: ':9443' },
    zap('Serving webhook server', { host: '', port: 9443 }),
  ],
  [
    { kind: 'election-started', lease: 'db/lock.example.com' },
    klog('attempting to acquire leader lease db/lock.example.com...'),
    klog('"Attempting to acquire leader lease..." lock="db/lock.example.com"'),
  ],
  [
    { kind: 'lease-acquired', lease: 'db/lock' },
    klog('successfully acquired lease db/lock'),
    zap('Successfully acquired lease', { lock: 'db/lock' }),
  ],
  [
    { kind: 'lease-lost', lease: 'db/lock' },
    klog('failed to renew lease db/lock: context deadline exceeded'),
    zap('Failed to renew lease', { lock: 'db/lock', err: 'context deadline exceeded' }),
  ],
  [{ kind: 'lease-lost', lease: null }, zap('problem running manager', { error: 'leader election lost' })],
  [
    { kind: 'source-started', loop: 'widget', source: 'Pod' },
    zap('Starting EventSource', { controller: 'widget', source: 'kind source: *v1.Pod' }),
    zap('Starting EventSource', {
      logger: 'controller.widget',
      'reconciler kind': 'Pod',
      source: 'kind source: /, Kind=',
    }),
  ],
  [
    { kind: 'source-started', loop: null, source: 'Pod' },
    klog(`Starting reflector *v1.Pod (10h0m0s) from ${ORIGIN}`),
    klog('"Listing and watching" type="*v1.Pod"'),
  ],
  [
    { kind: 'source-listed', source: 'Pod' },
    klog(`Caches populated for /v1, Kind=Pod from ${ORIGIN}`),
    klog('"Caches populated" type="*v1.Pod"'),
    klog('"Done waiting" instance="SharedIndexInformer *v1.Pod"'),
  ],
  [
    POD_FAILING,
    klog(`${ORIGIN}: failed to list *v1.Pod: pods is forbidden`),
    klog(`${ORIGIN}: Failed to watch *v1.Pod: failed to list *v1.Pod: pods is forbidden`),
    klog(
      `"Unhandled Error" err="${ORIGIN}: Failed to watch *v1.Pod: failed to list *v1.Pod: pods is forbidden"`,
    ),
    zap('Failed to watch', { type: '*v1.Pod', error: 'failed to list *v1.Pod: pods is forbidden' }),
    zap('watch-list failed - backing off', { type: '*v1.Pod', error: 'pods is forbidden' }),
  ],
  [
    { kind: 'source-failing', source: 'Widget', error: NO_MATCH },
    zap('if kind is a CRD, it should be installed before calling Start', {
      kind: 'Widget.example.com',
      error: NO_MATCH,
    }),
  ],
  [
    { kind: 'sync-started', loop: 'node config', endIsLogged: true },
    klog('Waiting for caches to sync for node config'),
    klog('"Waiting for caches to sync" controller="node config"'),
  ],
  [
    { kind: 'sync-started', loop: null },
    klog('"Waiting for informer caches to sync"'),
    klog('"Waiting" for="caches"'),
    '[INFO] plugin/kubernetes: waiting for Kubernetes API before starting server',
  ],
  [
    { kind: 'sync-finished', loop: 'gc' },
    klog('Caches are synced for gc'),
    klog('"Caches are synced" controller="gc"'),
  ],
  [
    { kind: 'sync-timed-out', loop: 'widget', source: 'Pod', stage: 'cache' },
    zap('Could not wait for Cache to sync', {
      controller: 'widget',
      error: `${WAIT}: ${TIMED_OUT} for Kind *v1.Pod`,
    }),
    zap('Failed to run manager', {
      error: `${WAIT} kind source: *v1.Pod: ${TIMED_OUT} for kind source: *v1.Pod`,
    }),
  ],
  [
    { kind: 'sync-timed-out', loop: 'widget', source: 'Pod', stage: 'handler' },
    zap('Could not wait for Cache to sync', { error: `${WAIT} kind source: *v1.Pod: handler did not sync` }),
  ],
  [
    { kind: 'sync-timed-out', loop: 'gc', source: null, stage: null },
    klog('unable to sync caches for gc'),
    klog('"Unhandled Error" err="unable to sync caches for gc" logger="UnhandledError"'),
    klog('"Unable to sync caches" controller="gc"'),
  ],
  [
    { kind: 'sync-timed-out', loop: null, source: 'Pod', stage: null },
    klog('"Timed out waiting" instances=["*v1.Pod"]'),
  ],
  [
    { kind: 'workers-started', loop: 'widget', workers: 4 },
    zap('Starting workers', { controller: 'widget', 'worker count': 4 }),
  ],
  [
    { kind: 'workers-started', loop: null, workers: 2 },
    klog('"Starting workers" count=2'),
    klog('Starting 2 workers'),
  ],
  [
    { kind: 'shutdown' },
    zap('Stopping and waiting for caches'),
    zap('Shutdown signal received, waiting for all workers to finish'),
    zap('error received after stop sequence was engaged', { error: 'leader election lost' }),
  ],
  [
    { kind: 'probe-echo' },
    zap('healthz check failed', { checker: 'db', error: 'no connection' }),
    klog('informer-sync check failed: readyz'),
    klog('"HTTP" verb="GET" URI="/readyz?verbose"'),
    '[INFO] plugin/ready: Still waiting on: "kubernetes"',
  ],
];

describe('readMilestone', () => {
  it.each(CASES.flatMap(([milestone, ...lines]) => lines.map((line) => [line, milestone] as const)))(
    'reads %s',
    (line, milestone) => {
      expect(read(line)).toEqual(milestone);
    },
  );

  it.each([
    zap('Starting Controller', { controller: 'widget' }),
    zap('Could not wait for Cache to sync', { error: `${WAIT}: context canceled` }),
    zap('Failed to watch', { type: '*v1.Pod', error: 'context canceled' }),
    zap('Failed to watch', { error: 'no such directory' }),
    zap('failed to get informer from cache', {
      error: 'Timeout: failed waiting for *v1.Pod Informer to sync',
    }),
    zap('Reconciler error', { error: 'failed to list *v1.Pod: pods is forbidden' }),
    zap('Reconciler error', { error: NO_MATCH }),
    zap('starting server', { name: 'grpc' }),
    zap('Waiting', { for: 'database' }),
    klog('error retrieving resource lock db/lock: timeout'),
    klog('"HTTP" verb="GET" URI="/apis"'),
  ])('finds none in %s', (line) => {
    expect(read(line)).toBeNull();
  });
});
