import { describe, expect, test } from 'vitest';
import { loopStarted, reconcileFailed, retry } from '../rules/work/testing/operator';
import { probeFact } from '../testing/facts';
import { electionStarted, error, forbidden, leaseAcquired, watchFailed } from '../testing/lines';
import type { FakePod } from '../testing/fake-pod';
import { TestRollout } from './testing/test-rollout';

const denied = ['orders', 'carts'].map((name) => reconcileFailed(name, forbidden('secrets', 'create')));
const noBackups = watchFailed('Backup', 'the server could not find the requested resource');
const up = (pod: FakePod) =>
  pod
    .start()
    .ready()
    .log(...loopStarted());
const wayBack = (rollout: TestRollout) => rollout.detail().rollout?.wayBack.map(({ command }) => command);

function logging(rollout: TestRollout, pod: FakePod, lines: string[]) {
  let second = 0;
  return rollout.watch(200, () => second++ % 4 === 0 && pod.log(...lines));
}

test('fails a revision that is Ready and reconciles nothing', () => {
  const rollout = new TestRollout();
  expect(logging(rollout, up(rollout.newPod()), denied)).toMatchObject({
    state: 'failed',
    cause: { id: 'rbac-denied' },
  });
});

test('passes one object that is at fault itself', () => {
  const rollout = new TestRollout();
  expect(
    logging(rollout, up(rollout.newPod()), [reconcileFailed('orders', 'spec.size: too small')]).state,
  ).toBe('succeeded');
});

test('waits out errors that a retry cures', () => {
  const rollout = new TestRollout();
  up(rollout.newPod()).log(...denied);
  expect(rollout.watch(9).state).toBe('waiting');
  expect(rollout.watch(20).state).toBe('succeeded');
});

describe('a part that is out', () => {
  test('fails when whyz did not see the revision before', () => {
    const rollout = new TestRollout();
    const decision = logging(rollout, up(rollout.newPod()), [noBackups]);
    expect(decision).toMatchObject({ state: 'failed', message: expect.stringContaining('Backup') });
  });

  test.each([
    ['had it too, and says so', [noBackups], 'succeeded', /not because of this rollout: Backup/, 0],
    [
      'had it for another reason',
      [watchFailed('Backup', forbidden('backups'))],
      'failed',
      /did not see it out before/,
      1,
    ],
    ['did not', [], 'failed', /did not see it out before/, 1],
  ])('goes by whether the revision before %s', (_, lines, state, message, steps) => {
    const rollout = new TestRollout();
    const old = up(rollout.pod('old'));
    retry(rollout, old, lines);
    old.remove();
    expect(logging(rollout, up(rollout.newPod()), [noBackups])).toMatchObject({
      state,
      message: expect.stringMatching(message),
    });
    expect(wayBack(rollout)).toHaveLength(steps);
  });

  test('passes when it went out long after the rollout', () => {
    const rollout = new TestRollout();
    const pod = up(rollout.newPod());
    rollout.limits = { holdMs: 10_000, timeoutMs: Infinity };
    expect(logging(rollout.wait(3600), pod, [noBackups]).state).toBe('succeeded');
  });
});

test('a standby that refuses its readiness port is healthy, and completes the rollout', () => {
  const rollout = new TestRollout().status({ total: 2, available: 1 }, { desired: 2, updated: 2, ready: 1 });
  rollout
    .newPod('a')
    .start()
    .log(electionStarted, leaseAcquired, ...loopStarted())
    .ready();
  const probes = { startup: null, liveness: null, readiness: probeFact() };
  const standby = rollout.pod('b', { probes }, { revision: 'r2' }).start().log(electionStarted);
  rollout.wait(300);
  const decision = rollout.watch(30, () => {
    rollout.lease('a_1', { acquiredAt: rollout.now - 200_000 });
    standby.event(
      'Unhealthy',
      'Readiness probe failed: dial tcp 10.244.0.7:9090: connect: connection refused',
    );
  });
  expect([rollout.entry().verdict, decision.state]).toEqual(['healthy', 'succeeded']);
});

describe('the way back', () => {
  const crash = (rollout: TestRollout) =>
    rollout.newPod().start().log(error('Bye', 'the ledger is sealed')).exit(1);

  test('is not to a revision that was broken while Ready, whose finding the new crash outranks', () => {
    const rollout = new TestRollout().status({ total: 2 });
    retry(rollout.wait(0), up(rollout.pod('old')), denied);
    expect(rollout.entry().cause?.id).toBe('rbac-denied');
    crash(rollout);
    expect(rollout.detail()).toMatchObject({
      cause: { id: 'unknown', pod: 'new' },
      trend: [],
      rollout: { lastGood: { value: null }, wayBack: [] },
    });
  });

  test('is not offered when only a restart made the revision', () => {
    const rollout = new TestRollout().status({ total: 2 });
    up(rollout.pod('old'));
    crash(rollout.wait(30));
    expect(wayBack(rollout)).toHaveLength(1);
    const restarted = { container: null, what: 'annotation kubectl.kubernetes.io/restartedAt', value: 'set' };
    const revisions = [[], [restarted]].map((fields, index) => ({
      hash: `r${index + 1}`,
      number: index + 1,
      createdAt: null,
      fields,
    }));
    rollout.observe({ type: 'revisions', controller: rollout.key, revisions });
    expect(wayBack(rollout)).toEqual([]);
  });
});
