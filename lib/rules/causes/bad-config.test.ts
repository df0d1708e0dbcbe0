import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';
import { causeOfLog, klog } from '../../testing/saved-log';

test.each([
  ['flag provided but not defined: -metrics-addr', '-metrics-addr'],
  ['unknown flag: --logtostderr', '--logtostderr'],
  [
    'invalid argument "ten" for "--workers" flag: strconv.ParseInt: parsing "ten": invalid syntax',
    '--workers',
  ],
  ['error: unrecognized arguments: --peering', '--peering'],
  ["error: unexpected argument '--listen' found", '--listen'],
  ["Unrecognized VM option 'UseConcMarkSweepGC'", 'UseConcMarkSweepGC'],
  ['POD_NAMESPACE must be set', 'POD_NAMESPACE'],
  ["KeyError: 'CLUSTER_ID'", 'CLUSTER_ID'],
  ["Could not resolve placeholder 'db.url' in value", 'db.url'],
  [
    'unable to load in-cluster configuration, KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT must be defined',
    'KUBERNETES_SERVICE_HOST',
  ],
  ['open /etc/app/config.yaml: no such file or directory', '/etc/app/config.yaml'],
  ['yaml: line 7: did not find expected key', 'line 7'],
  ['Error("missing field `region`", line: 3, column: 1)', 'region'],
  ['time: unknown unit "d" in duration "7d"', '7d'],
  ['leaseDuration must be greater than renewDeadline', 'leaseDuration'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('bad-config');
  expect(told).toContain(named);
});

test.each([
  'loading config: runtime error: invalid memory address or nil pointer dereference',
  'failed to load config: dial tcp 10.96.3.3:8888: connect: connection refused',
  'the moon is in the wrong phase',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('bad-config');
});

test('a missing file counts when the log ends on it, and not when the process goes on', () => {
  const missing = klog('E', 'open /etc/app/app.conf: no such file or directory');
  expect(causeOfLog(missing)).toMatchObject({ id: 'bad-config', subject: '/etc/app/app.conf' });
  expect(causeOfLog(missing, klog('I', 'Starting workers'))).toBeNull();
});
