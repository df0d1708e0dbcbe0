import { expect, test } from 'vitest';
import { Story } from '../../testing/story';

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
  const story = new Story();
  story.pod().event(reason, message);
  const { cause } = story.wait(20).entry();
  expect(cause?.id).toBe('mount-failed');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a mount that a pull followed is over', () => {
  const story = new Story();
  const pod = story.pod();
  pod.event('FailedMount', 'MountVolume.SetUp failed for volume "conf" : configmap "db-conf" not found');
  story.wait(20);
  pod.event('Pulling', 'Pulling image "db:7"', 'Normal');
  story.wait(20);
  expect(story.entry().cause?.id).toBe(undefined);
});
