import { expect, test } from 'vitest';
import { causeOfLog, klog } from '../testing/saved-log';

const fatal = (text: string) => klog('F', text);

test.each([
  ['bad-config', '--shards', [fatal('--shards has to divide the ring evenly')]],
  ['bad-config', 'zones.yaml', [fatal('zones.yaml lists eu-1 twice')]],
  ['bad-config', 'POD_ZONE', ['Error: POD_ZONE names two zones']],
  ['bad-config', '--resync', [klog('E', 'could not parse --resync: 5 parsecs')]],
  [
    'tls-cert',
    'no certificates',
    Array<string>(3).fill('http: TLS handshake error from 10.2.0.8:5100: tls: no certificates configured'),
  ],
  ['leader-election-lost', '', [klog('I', 'became leader'), fatal('lease renewal timed out, exiting')]],
  ['permission-denied', '/run/app', [fatal('mkdir /run/app: access denied')]],
  ['resource-exhausted', 'descriptors', [fatal('the store ran out of file descriptors')]],
  ['exec-failed', 'agent', ['/start: line 4: exec: agent: not found']],
  ['cache-sync-timeout', 'Lease', [fatal('error syncing informer for *v1.Lease')]],
  ['dependency-unreachable', 'metadata', [fatal('the metadata service was asked for a zone and timed out')]],
  [
    'api-discovery-failed',
    'shop.example.com',
    [
      fatal(
        'unable to retrieve the complete list of server APIs: shop.example.com/v1: an error on the server ("dial tcp 10.4.0.2:443: i/o timeout")',
      ),
    ],
  ],
  ['unknown', 'moon', [fatal('the moon is too low')]],
  ['node-unsupported', 'v3', ['Fatal glibc error: CPU does not support x86-64-v3']],
  [
    'node-unsupported',
    'v2',
    ['This program can only be run on AMD64 processors with v2 microarchitecture support.'],
  ],
  ['node-unsupported', 'cgroup', [fatal('the agent needs cgroup v2')]],
  ['crd-missing', 'Backup', [fatal('Backup is new to me: install the chart CRDs before the operator')]],
  ['cache-sync-timeout', 'job informer', [fatal('the job informer was not populated after 45s')]],
  [
    'leader-election-lost',
    '',
    [klog('I', 'successfully acquired lease db/lock'), klog('E', 'leadership was revoked')],
  ],
  ['dependency-unreachable', 'queue:5672', ['queue:5672 never came up, not starting']],
  [
    'permission-denied',
    '/data',
    ['node:fs:590', "Error: EACCES: permission denied, open '/data/x'", '    at open (node:fs:590:3)'],
  ],
  [
    'resource-exhausted',
    'thread',
    ['runtime/cgo: pthread_create failed: Resource temporarily unavailable', 'SIGABRT: abort'],
  ],
  [
    'permission-denied',
    'pthread',
    ['runtime/cgo: pthread_create failed: Operation not permitted', 'SIGABRT: abort'],
  ],
  [
    'dependency-unreachable',
    '10.1.1.4:8200',
    [
      klog('W', 'retrying: dial tcp 10.1.1.4:8200: connect: no route to host'),
      fatal('no store: context deadline exceeded'),
    ],
  ],
  [
    'apiserver-unreachable',
    '10.96.0.1',
    [
      fatal(
        'are the certificates invalid? Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout',
      ),
    ],
  ],
  [
    'rbac-denied',
    'signing-key',
    [fatal('secrets "signing-key" is forbidden: User "bob" cannot get resource "secrets" in API group ""')],
  ],
])('%s, naming "%s"', (id, named, lines) => {
  const cause = causeOfLog(...lines);
  expect(cause?.id).toBe(id);
  expect(cause?.summary).toContain(named);
});

test('a client that fails its handshake is not held against the server', () => {
  const line = 'http: TLS handshake error from 10.2.0.8:5100: remote error: tls: unknown certificate';
  expect(causeOfLog(line, line)).toBeNull();
});

test.each([
  ['a remark on a flag', ['booting', 'profiling is not allowed without --pprof']],
  ['advice', ['booting', 'hint: install the CRDs before you turn on backups']],
  ['a wait that ended', [klog('E', 'dial tcp 10.1.1.4:6379: i/o timeout'), klog('I', 'redis is reachable')]],
])('%s is no failure', (_, lines) => {
  expect(causeOfLog(...lines)).toBeNull();
});
