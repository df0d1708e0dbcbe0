import { expect, test } from 'vitest';
import type { RolloutFact } from '../observations/rollout';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../testing/lines';
import { TestRollout } from './testing/test-rollout';

const notLeading = { leading: 'not the leader' };

function behindLeader(revision = 'r1', status: Partial<RolloutFact> = {}, checks: object = notLeading) {
  const rollout = new TestRollout().status({ total: 2, ...status });
  const acquiredAt = rollout.now;
  const leader = rollout.pod('old', {}, { revision }).start().ready();
  leader.log(electionStarted, leaseAcquired, sourceStarted('Pod'), workersStarted());
  const standby = rollout.wait(60).newPod().start().log(electionStarted);
  const watch = (seconds: number) =>
    rollout.watch(seconds, () => {
      rollout.lease('old_1', { acquiredAt });
      standby.readyz({ ...checks });
    });
  return { rollout, leader, standby, watch };
}

test('a standby that must lead to be Ready deadlocks a rolling update, which fails the gate', () => {
  const { rollout, watch } = behindLeader();
  expect(watch(15)).toMatchObject({ state: 'waiting', cause: null });
  watch(10);
  const { verdict, cause, rollout: summary } = rollout.entry();
  expect([verdict, summary?.state]).toEqual(['failing', 'blocked']);
  expect(cause).toMatchObject({ id: 'check-failing', subject: 'leading', pod: 'new' });
  expect(cause?.summary).toContain('keeps the old leader old');
  expect(cause?.nextSteps.map(({ command }) => command)).toEqual([
    expect.stringMatching(/^kubectl -n db patch deployment\/db-operator .*"Recreate"/),
    expect.stringContaining('"maxUnavailable":"100%"'),
    undefined,
  ]);
  expect(watch(100)).toMatchObject({ state: 'failed', cause: { id: 'check-failing' } });
});

test('the deadlock is over once the old leader is being deleted', () => {
  const { rollout, leader, watch } = behindLeader();
  expect(watch(30).cause?.id).toBe('check-failing');
  leader.change({}, { deletingSince: rollout.now });
  expect(rollout.entry().cause).toBeNull();
});

test.each([
  ['of its own revision', 'r2', {}],
  ['that a pause keeps', 'r1', { paused: true }],
  ['that a partition keeps', 'r1', { partition: 1 }],
  ['that OnDelete keeps', 'r1', { strategy: 'OnDelete' }],
] as const)('an unready standby is sound behind a leader %s', (_, revision, status) => {
  const { rollout, watch } = behindLeader(revision, status);
  rollout.wait(300);
  watch(1);
  expect(rollout.entry()).toMatchObject({ verdict: 'healthy', cause: null });
});

test('a Ready standby is no deadlock', () => {
  const { rollout, standby, watch } = behindLeader('r1', {}, { ping: null });
  standby.ready();
  watch(60);
  expect(rollout.entry().cause).toBeNull();
});

test('a check that does not say what it waits for keeps its words, and the deadlock is offered as a doubt', () => {
  const { watch } = behindLeader('r1', {}, { routes: 'no table yet' });
  const { cause } = watch(30);
  expect(cause?.summary).toBe('Check routes fails: no table yet');
  expect(cause?.nextSteps.at(-1)).toEqual({
    text: expect.stringMatching(/^If it is Ready only once it leads/),
    command: expect.stringContaining('Recreate'),
  });
});
