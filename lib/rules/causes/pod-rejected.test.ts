import { expect, test } from 'vitest';
import { epoch } from '../../testing/facts';
import { FakeCluster } from '../../testing/fake-cluster';

function refused(message: string, seconds = 20) {
  const fake = new FakeCluster({
    conditions: [
      { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message, changedAt: epoch },
    ],
  });
  return fake.wait(seconds).entry().cause;
}

test.each([
  ['exceeded quota: tiny, requested: pods=1', 'quota tiny'],
  ['error looking up service account db/op: serviceaccount "op" not found', 'service account op'],
  ['violates PodSecurity "baseline:latest": host namespaces', 'PodSecurity "baseline:latest"'],
  ['admission webhook "guard.example.org" denied the request: no owner', 'webhook guard.example.org'],
])('%s', (reason, subject) => {
  expect(refused(`pods "db-1" is forbidden: ${reason}`)).toMatchObject({
    id: 'pod-rejected',
    subject,
    summary: `Its pods are refused: ${reason}`,
  });
});

test('a refusal of a few seconds may clear by itself', () => {
  expect(refused('serviceaccount "op" not found', 3)).toBeNull();
});

test('runAsNonRoot is a refusal, though the kubelet calls it a config error', () => {
  const fake = new FakeCluster();
  const message = 'container has runAsNonRoot and image will run as root';
  fake.pod('a', { state: { kind: 'waiting', reason: 'CreateContainerConfigError', message } });
  expect(fake.entry().cause).toMatchObject({ id: 'pod-rejected', subject: 'runAsNonRoot' });
});

test.each([
  ['OutOfcpu', 'Pod was rejected: Node didn’t have enough resource: cpu'],
  ['Evicted', 'The node was low on resource: ephemeral-storage.'],
])('a pod that failed with %s is the cause until another replaces it', (reason, message) => {
  const fake = new FakeCluster();
  fake.pod('a', {}, { phase: 'Failed', reason, message });
  expect(fake.wait(20).entry().cause).toMatchObject({ id: 'pod-rejected', subject: reason });
  fake.pod('b');
  expect(fake.entry().cause).toBeNull();
});
