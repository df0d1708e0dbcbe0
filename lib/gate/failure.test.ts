import { describe, expect, test } from 'vitest';
import { error, forbidden, goPanic, sourceStarted, workersStarted } from '../testing/lines';
import type { FakePod } from '../testing/fake-pod';
import { TestRollout } from './testing/test-rollout';

const panic = goPanic('index out of range');
const denied = error('unable to start manager', forbidden('pods'));

const underWay = () => new TestRollout().status({ available: 0 }, { ready: 0 });
const crash = (pod: FakePod, line: string) => pod.start().log(line).exit(2);
const blocked = (pod: FakePod, reason: string, message: string) =>
  pod.change({ state: { kind: 'waiting', reason, message } }, { phase: 'Pending' });

function recover(rollout: TestRollout, pod: FakePod) {
  pod.start().ready().log(sourceStarted('Pod'), workersStarted());
  return rollout.status().watch(60).state;
}

describe('a crash', () => {
  test('is ridden out once, even in every replica', () => {
    const rollout = underWay();
    const [a, b] = [crash(rollout.newPod('a'), panic), crash(rollout.newPod('b'), panic)];
    expect(rollout.watch(20)).toMatchObject({ state: 'waiting', cause: { id: 'panic' } });
    b.remove();
    expect(recover(rollout, a)).toBe('succeeded');
  });

  test('that repeats fails the gate', () => {
    const rollout = underWay();
    const pod = crash(rollout.newPod(), panic);
    rollout.watch(5);
    crash(pod, panic);
    expect(rollout.watch(1)).toMatchObject({ state: 'failed', cause: { id: 'panic', pod: 'new' } });
  });

  test('that repeated is forgiven while a later run may work', () => {
    const rollout = underWay();
    const pod = crash(rollout.newPod(), panic);
    rollout.wait(1);
    crash(pod, panic);
    rollout.wait(10);
    expect(recover(rollout, pod)).toBe('succeeded');
  });

  test('of an old pod is never held against the new revision', () => {
    const rollout = underWay();
    const old = rollout.pod('old');
    rollout.newPod();
    for (let round = 0; round < 4; round++) {
      crash(old, panic);
      expect(rollout.watch(40)).toMatchObject({ state: 'waiting', cause: null });
    }
  });

  test('loop is not held against a fix that Kubernetes has yet to see', () => {
    const rollout = underWay().status({ available: 0, generation: 3 });
    const pod = crash(rollout.newPod(), panic);
    rollout.wait(1);
    crash(pod, panic);
    expect(rollout.watch(20).state).toBe('waiting');
  });

  test('over a late binding is ridden out, until a try after 90 s fails too', () => {
    const rollout = underWay();
    const pod = rollout.newPod();
    for (const backOff of [1, 10, 20, 40, 80]) {
      crash(pod, denied);
      expect(rollout.watch(backOff).state).toBe('waiting');
    }
    crash(pod, denied);
    expect(rollout.watch(1)).toMatchObject({ state: 'failed', cause: { id: 'rbac-denied' } });
  });
});

describe('a pod that cannot start', () => {
  test.each([
    ['image-pull', 'ErrImagePull', 'registry.example/db-operator:2: not found', 60],
    ['config-missing', 'CreateContainerConfigError', 'secret "db" not found', 90],
    ['image-pull', 'InvalidImageName', 'invalid reference format', 3],
  ])('with %s (%s) fails once its time is up', (id, reason, message, seconds) => {
    const rollout = underWay();
    blocked(rollout.newPod(), reason, message);
    expect(rollout.watch(seconds - 1).state).toBe('waiting');
    expect(rollout.watch(1)).toMatchObject({ state: 'failed', cause: { id } });
  });

  test('for want of a node waits until the timeout, which names the cause', () => {
    const rollout = underWay();
    const message = '0/3 nodes are available: 3 Insufficient cpu.';
    const condition = { type: 'PodScheduled', reason: 'Unschedulable', message, changedAt: rollout.now };
    rollout
      .newPod()
      .change({}, { node: null, phase: 'Pending', conditions: [{ ...condition, status: 'False' }] });
    expect(rollout.watch(700)).toMatchObject({ state: 'timed-out', cause: { id: 'unschedulable' } });
  });
});

describe('a rollout that Kubernetes will not finish', () => {
  const expired = {
    type: 'Progressing',
    status: 'False',
    reason: 'ProgressDeadlineExceeded',
    message: null,
    changedAt: null,
  } as const;

  test.each([
    ['paused', { paused: true }, []],
    ['OnDelete', { strategy: 'OnDelete' }, []],
    ['progress deadline', {}, [expired]],
  ] as const)('fails: %s', (words, status, conditions) => {
    const rollout = new TestRollout();
    rollout.status(status, { updated: 0, conditions: [...conditions] });
    rollout.pod('old').start().ready();
    const { state, message } = rollout.watch(5);
    expect(state).toBe('failed');
    expect(message).toContain(words);
  });

  test('is not one that is paused after its end', () => {
    const rollout = new TestRollout().status({ paused: true });
    rollout.newPod().start().ready();
    expect(rollout.watch(30).state).toBe('succeeded');
  });

  test('is not a first OnDelete rollout, or the deadline of the spec before', () => {
    const rollout = new TestRollout().status({ strategy: 'OnDelete', total: 0 }, { updated: 0 });
    expect(rollout.watch(20).state).toBe('waiting');
    expect(rollout.status({ generation: 3 }, { conditions: [expired] }).watch(20).state).toBe('waiting');
  });

  test('fails when the workload is deleted', () => {
    const rollout = underWay();
    rollout.seen = { subject: null };
    expect(rollout.watch(5)).toMatchObject({ state: 'failed', message: 'It was deleted.' });
  });
});
