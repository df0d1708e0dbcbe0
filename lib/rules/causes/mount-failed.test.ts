import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  [
    'FailedMount',
    'MountVolume.SetUp failed for volume "conf" : configmap "db-conf" not found',
    'Volume conf cannot be mounted: configmap "db-conf"',
    'get configmaps',
  ],
  [
    'FailedAttachVolume',
    'Multi-Attach error for volume "pvc-1" Volume is already exclusively attached to one node',
    'pvc-1',
    'volumeattachments',
  ],
  [
    'Failed',
    'Error: failed to generate spec: path "/sys/fs/bpf" is mounted on "/sys" but it is not a shared mount',
    '/sys/fs/bpf',
    'on the node',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod().event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('mount-failed');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a mount that a pull followed is over', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event('FailedMount', 'MountVolume.SetUp failed for volume "conf" : configmap "db-conf" not found');
  fake.wait(20);
  pod.event('Pulling', 'Pulling image "db:7"', 'Normal');
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe(undefined);
});
