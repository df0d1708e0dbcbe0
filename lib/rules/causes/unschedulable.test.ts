import { expect, test } from 'vitest';
import { Story } from '../../testing/story';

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
  const story = new Story();
  story.pod('a', {}, { node: null }).event(reason, message);
  const { cause } = story.wait(20).entry();
  expect(cause?.id).toBe('unschedulable');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a pod that has its node is past scheduling', () => {
  const story = new Story();
  const pod = story.pod();
  pod.event('FailedScheduling', '0/5 nodes are available: 5 Insufficient cpu.');
  story.wait(20);
  expect(story.entry().cause?.id).toBe(undefined);
});

test('the subject does not depend on how many nodes give each reason', () => {
  const subjects = [
    '1 node(s) had untolerated taint(s), 2 Insufficient cpu',
    '2 Insufficient cpu, 3 node(s) had untolerated taint(s)',
  ].map((reasons) => {
    const story = new Story();
    story.pod('a', {}, { node: null }).event('FailedScheduling', `0/5 nodes are available: ${reasons}.`);
    return story.wait(20).entry().cause?.subject;
  });
  expect(subjects).toEqual(Array(2).fill('Insufficient cpu, had untolerated taint(s)'));
});
