import { expect, test } from 'vitest';
import {
  electionStarted,
  error,
  forbidden,
  info,
  leaseAcquired,
  sourceStarted,
  syncTimedOut,
  watchFailed,
  workersStarted,
} from '../testing/lines';
import { causeOfLog, klog } from '../testing/saved-log';

const bind = 'listen tcp :7000: bind: address already in use';
const refused = 'dial tcp 10.96.0.1:443: connect: connection refused';
const lockError = klog(
  'E',
  `error retrieving resource lock db/db-lock: Get "https://10.96.0.1:443/apis/coordination.k8s.io/v1/namespaces/db/leases/db-lock": ${refused}`,
);
const thrice = (line: string) => [line, line, line];

test.each([
  [
    'a sync timeout',
    [sourceStarted('Job'), watchFailed('Job', forbidden('jobs')), syncTimedOut('Job')],
    'rbac-denied',
  ],
  ['a sign-off', [error('no listener', bind), info('draining'), klog('F', 'daemon exiting')], 'port-in-use'],
  ['a wrapper script', [`Error: ${bind}`, 'run.sh: child exited with status 1'], 'port-in-use'],
  [
    'npm',
    [
      'Error: listen EADDRINUSE: address already in use :::3000',
      '    at listen (node:net:1:1)',
      'npm ERR! code 1',
    ],
    'port-in-use',
  ],
  [
    'a Rust panic',
    [
      "thread 'main' panicked at src/main.rs:8:5:",
      'bind: Os { code: 98, kind: AddrInUse, message: "Address already in use" }',
    ],
    'port-in-use',
  ],
  [
    'a Java exception',
    [
      'Exception in thread "main" java.lang.RuntimeException: boot',
      '\tat a.B.c(B.java:1)',
      'Caused by: java.net.BindException: Address already in use',
    ],
    'port-in-use',
  ],
  [
    'help text',
    ['flag provided but not defined: -zone', 'Usage of /manager:', '  -fail-fast', '    \tfail on error'],
    'bad-config',
  ],
  [
    'a lease never won',
    [electionStarted, lockError, lockError, klog('F', 'leaderelection lost')],
    'apiserver-unreachable',
  ],
  [
    'routine retries',
    thrice(info(`waiting for the store: dial tcp 10.2.0.8:5432: connect: connection refused`)),
    'dependency-unreachable',
  ],
  [
    'shutdown noise',
    [
      error('no listener', bind),
      info('Stopping and waiting for caches'),
      error('watch ended', 'context canceled'),
    ],
    'port-in-use',
  ],
])('the root is named behind %s', (_, lines, id) => {
  expect(causeOfLog(...lines)?.id).toBe(id);
});

test.each([
  ['a retry that succeeded', [electionStarted, lockError, leaseAcquired]],
  ['a standby that found the leader', [electionStarted, lockError, klog('I', 'new leader elected: db-b')]],
  ['an optional feature', [error('no dashboards', forbidden('configmaps')), info('Starting the operator')]],
  [
    'an error that it does without',
    [klog('W', forbidden('configmaps')), klog('W', 'Continuing without authentication configuration.')],
  ],
  ['an info-level remark', [info(`no monitor: ${forbidden('services')}`)]],
  ['failed reconciles', [workersStarted(), ...thrice(error('Reconciler error', refused))]],
  [
    'one error while it works',
    [workersStarted(), error('could not notify', 'dial tcp 10.2.0.8:25: i/o timeout')],
  ],
  [
    'a requested stop',
    [
      leaseAcquired,
      workersStarted(),
      info('Received SIGTERM'),
      error('flush', refused),
      klog('I', 'stopped leading'),
    ],
  ],
  [
    'a caught exception',
    [
      'Traceback (most recent call last):',
      '  File "/app/a.py", line 3, in load',
      'KeyError: 1',
      'INFO:shelf:operator started',
    ],
  ],
  ['a plain banner', ['shelf 1.2.0', 'config: /etc/shelf.yaml']],
  ['silence in a sync', [sourceStarted('Job')]],
])('%s is not blamed', (_, lines) => {
  expect(causeOfLog(...lines)).toBeNull();
});

test('an error that no rule knows is unknown if it is fatal or no progress follows it', () => {
  const odd = error('no tide', 'the moon is away');
  expect(causeOfLog(klog('F', 'the moon is away'))?.id).toBe('unknown');
  expect(causeOfLog(...thrice(odd))?.id).toBe('unknown');
  expect(causeOfLog(odd)?.id).toBe('unknown');
  expect(causeOfLog(odd, info('listening on :7001'))).toBeNull();
});

test('an error that was got over does not explain a later end', () => {
  expect(causeOfLog(error('no listener', bind), info('listening on :7001'), klog('F', 'exiting'))?.id).toBe(
    'unknown',
  );
});
