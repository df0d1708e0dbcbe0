import { describe, expect, test } from 'vitest';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../testing/lines';
import { TestRollout } from './testing/test-rollout';

const works = [sourceStarted('Pod'), workersStarted()];

function working() {
  const rollout = new TestRollout();
  const pod = rollout.newPod().start().ready();
  pod.log(...works);
  return { rollout, pod };
}

describe('the hold', () => {
  test('must pass, though nothing was reconciled', () => {
    const { rollout } = working();
    expect(rollout.watch(9).state).toBe('holding');
    expect(rollout.watch(1)).toMatchObject({ state: 'succeeded', judgedByReadiness: false });
  });

  test('starts again after stale data', () => {
    const { rollout } = working();
    rollout.watch(8);
    rollout.seen = { stale: 'connection refused' };
    expect(rollout.watch(60).message).toContain('connection refused');
    rollout.seen = {};
    expect(rollout.watch(9).state).toBe('holding');
    expect(rollout.watch(1).state).toBe('succeeded');
  });

  test('does not count time in which nobody looked', () => {
    const { rollout } = working();
    rollout.watch(1);
    expect(rollout.wait(60).watch(0).state).toBe('holding');
  });

  test('starts again after a restart between two looks', () => {
    const { rollout, pod } = working();
    rollout.watch(9);
    pod.exit(0, 'Completed').start().ready();
    pod.log(...works);
    expect(rollout.watch(9).state).not.toBe('succeeded');
    expect(rollout.watch(30).state).toBe('succeeded');
  });

  test('starts again after a pod was replaced between two looks', () => {
    const { rollout, pod } = working();
    rollout.watch(9);
    pod.remove();
    rollout
      .newPod('next')
      .start()
      .ready()
      .log(...works);
    expect(rollout.watch(9).state).toBe('holding');
    expect(rollout.watch(1).state).toBe('succeeded');
  });

  test('is cut short by the timeout', () => {
    const { rollout } = working();
    rollout.limits.timeoutMs = 5000;
    const { state, message } = rollout.watch(20);
    expect(state).toBe('timed-out');
    expect(message).toContain('not yet for the hold');
  });
});

describe('it keeps waiting', () => {
  test('while one of two loops has no workers', () => {
    const rollout = new TestRollout();
    const pod = rollout.newPod().start().ready();
    pod.log(sourceStarted('Job', 'backup'), ...works);
    expect(rollout.watch(30).message).toBe('Waiting for new to sync and start workers.');
    pod.log(workersStarted('backup'));
    expect(rollout.watch(10).state).toBe('succeeded');
  });

  test('while the list of revisions lags, and names the old one as the newest', () => {
    const rollout = new TestRollout();
    const revisions = [{ hash: 'r1', number: 1, createdAt: null, fields: [] }];
    rollout.observe({ type: 'revisions', controller: rollout.key, revisions });
    rollout
      .pod('old', {}, { revision: 'r1' })
      .start()
      .ready()
      .log(...works);
    rollout.newPod().start().ready().log(sourceStarted('Pod'));
    expect(rollout.watch(30).state).toBe('waiting');
  });

  test.each([
    ['old pods remain', { total: 2 }],
    ['Kubernetes has not seen the change', { generation: 3 }],
  ])('while %s', (_, status) => {
    expect(working().rollout.status(status).watch(30).state).toBe('waiting');
  });
});

describe('the lease', () => {
  test('of an old leader proves nothing, nor does a Ready standby', () => {
    const rollout = new TestRollout();
    rollout.pod('old').start().ready().log(leaseAcquired).remove();
    const pod = rollout.newPod().start().ready().log(electionStarted);
    rollout.lease('old_1', { durationMs: 137_000 });
    expect(rollout.watch(60).state).toBe('waiting');

    pod.log(leaseAcquired, ...works);
    const decision = rollout.watch(10, () => rollout.lease('new_1'));
    expect(decision.state).toBe('succeeded');
    expect(decision.message).toContain('new holds the lease');
  });

  test('must move from an old pod that lingers, even to a warm standby', () => {
    const rollout = new TestRollout();
    rollout.pod('old').start().ready().log(leaseAcquired).change({}, { deletingSince: rollout.now });
    const pod = rollout.newPod().start().ready();
    pod.log(electionStarted, ...works);
    expect(rollout.watch(30, () => rollout.lease('old_1')).message).toContain('which old_1 has');
  });

  test('in the name that a silent pod inherited counts only once it is renewed', () => {
    const rollout = new TestRollout();
    rollout.lease('db-0_1', { durationMs: 137_000 });
    rollout.wait(2).newPod('db-0').start().ready();
    expect(rollout.watch(60).state).toBe('waiting');
    expect(rollout.watch(10, () => rollout.lease('db-0_2')).state).toBe('succeeded');
  });

  test('that lapsed does not hold up a revision without an election', () => {
    const { rollout } = working();
    rollout.lease('old_1');
    expect(rollout.watch(30).state).toBe('waiting');
    expect(rollout.watch(30).state).toBe('succeeded');
  });
});

describe('it says that it judged by readiness alone', () => {
  test('for a silent controller', () => {
    const rollout = new TestRollout();
    rollout.newPod().start().ready();
    const decision = rollout.watch(30);
    expect(decision).toMatchObject({ state: 'succeeded', judgedByReadiness: true });
    expect(decision.message).toContain('judged by readiness alone');
  });

  test('when one active pod shows its workers and another is silent', () => {
    const { rollout } = working();
    rollout.newPod('silent').start().ready();
    expect(rollout.watch(30)).toMatchObject({ state: 'succeeded', judgedByReadiness: true });
  });

  test('where pods are hidden, but not where they are merely late', () => {
    const rollout = new TestRollout();
    expect(rollout.watch(30).state).toBe('waiting');
    rollout.seen = { podsHidden: true };
    expect(rollout.watch(10)).toMatchObject({ state: 'succeeded', judgedByReadiness: true });
  });
});

test('of very many pods it examines a sample, waits for the one that is not Ready, and says so', () => {
  const rollout = new TestRollout();
  rollout.status({ total: 150, available: 150 }, { desired: 150, ready: 150, updated: 150 });
  const pods = Array.from({ length: 150 }, (_, index) =>
    rollout
      .newPod(`new-${index}`)
      .start()
      .log(...works),
  );
  for (const pod of pods.slice(0, -1)) pod.ready();
  expect(rollout.watch(15).message).toBe('Waiting for new-149 to finish starting.');
  pods.at(-1)?.ready();
  expect(rollout.watch(15)).toMatchObject({
    state: 'succeeded',
    message: 'Every control loop has its workers. 100 of 150 pods examined.',
  });
});
