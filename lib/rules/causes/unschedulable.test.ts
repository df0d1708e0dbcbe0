import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  [
    'FailedScheduling',
    '0/5 nodes are available: 5 Insufficient cpu. preemption: 0/5 nodes are available',
    '5 Insufficient cpu',
    'Lower its requests',
  ],
  [
    'FailedScheduling',
    '0/1 nodes are available: 1 node(s) had untolerated taint {pool: gpu}.',
    'pool: gpu',
    'Tolerate',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod('a', {}, { node: null }).event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('unschedulable');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a pod that has its node is past scheduling', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event('FailedScheduling', '0/5 nodes are available: 5 Insufficient cpu.');
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe(undefined);
});

test('the subject does not depend on how many nodes give each reason', () => {
  const subjects = [
    '1 node(s) had untolerated taint(s), 2 Insufficient cpu',
    '2 Insufficient cpu, 3 node(s) had untolerated taint(s)',
  ].map((reasons) => {
    const fake = new FakeCluster();
    fake.pod('a', {}, { node: null }).event('FailedScheduling', `0/5 nodes are available: ${reasons}.`);
    return fake.wait(20).entry().cause?.subject;
  });
  expect(subjects).toEqual(Array(2).fill('Insufficient cpu, had untolerated taint(s)'));
});
