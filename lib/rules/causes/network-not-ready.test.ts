import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  [
    'FailedCreatePodSandBox',
    'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "ab12": plugin type="bridge" failed (add): no IP addresses available in range set',
    'bridge cannot set up the pod: no IP addresses',
    'no pod address',
  ],
  [
    'NetworkNotReady',
    'network is not ready: container runtime network not ready: cni plugin not initialized',
    'cni plugin not initialized',
    'spec.nodeName=node-a',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod().event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('network-not-ready');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a sandbox that lacks its image is a failed pull', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event(
    'FailedCreatePodSandBox',
    'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox image "example.org/pause:3": not found',
  );
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe('image-pull');
});
