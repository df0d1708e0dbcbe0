import { expect, test } from 'vitest';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const noLeader = (fake: FakeCluster) => fake.entry().warnings.find(({ id }) => id === 'no-leader')?.summary;

test('a lease that is held without workers counts as no leader, from twice its duration', () => {
  const fake = new FakeCluster();
  const old = fake
    .pod('a')
    .start()
    .ready()
    .log(electionStarted, leaseAcquired, sourceStarted('Pod'), workersStarted());
  fake.wait(100).lease('a_1');
  old.remove();
  const acquiredAt = fake.wait(15).now;
  const next = fake.pod('b').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
  fake.lease('b_1');
  fake.wait(14).lease('b_1', { acquiredAt });
  expect(noLeader(fake)).toBeUndefined();
  fake.wait(11).lease('b_1', { acquiredAt });
  expect(noLeader(fake)).toBe('Nobody has been reconciling for 40 s');

  next.log(workersStarted());
  expect(noLeader(fake)).toBeUndefined();
  const [handover] = fake.detail().handovers;
  expect(handover).toMatchObject({
    from: 'a',
    to: 'b',
    outcome: 'working',
    lastRenewedAt: fake.now - 40_000,
    workersAt: fake.now,
  });
});

test('a standby of a leader outside this workload is not leaderless', () => {
  const fake = new FakeCluster();
  fake.pod('b').start().ready().log(electionStarted);
  fake.wait(600).lease('elsewhere_1');
  expect(noLeader(fake)).toBeUndefined();
  expect(noLeader(fake.wait(60))).toBe('Nobody has been reconciling for at least 1m');
});

test('a change of leader across an outage claims no gap', () => {
  const fake = new FakeCluster();
  fake.lease('a_1');
  fake.wait(5).observe({ type: 'disconnected', cluster: 'test', reason: 'refused' });
  fake.wait(600).lease('b_1');
  fake.observe({ type: 'connected', cluster: 'test' });
  expect(fake.detail().handovers).toEqual([]);
});
