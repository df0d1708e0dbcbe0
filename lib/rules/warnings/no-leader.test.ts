import { expect, test } from 'vitest';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

const noLeader = (story: Story) => story.entry().warnings.find(({ id }) => id === 'no-leader')?.summary;

test('a lease that is held without workers counts as no leader, from twice its duration', () => {
  const story = new Story();
  const old = story
    .pod('a')
    .start()
    .ready()
    .log(electionStarted, leaseAcquired, sourceStarted('Pod'), workersStarted());
  story.wait(100).lease('a_1');
  old.remove();
  const acquiredAt = story.wait(15).now;
  const next = story.pod('b').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
  story.lease('b_1');
  story.wait(14).lease('b_1', { acquiredAt });
  expect(noLeader(story)).toBeUndefined();
  story.wait(11).lease('b_1', { acquiredAt });
  expect(noLeader(story)).toBe('Nobody has been reconciling for 40 s');

  next.log(workersStarted());
  expect(noLeader(story)).toBeUndefined();
  const [handover] = story.detail().handovers;
  expect(handover).toMatchObject({
    from: 'a',
    to: 'b',
    outcome: 'working',
    lastRenewedAt: story.now - 40_000,
    workersAt: story.now,
  });
});

test('a standby of a leader outside this workload is not leaderless', () => {
  const story = new Story();
  story.pod('b').start().ready().log(electionStarted);
  story.wait(600).lease('elsewhere_1');
  expect(noLeader(story)).toBeUndefined();
  expect(noLeader(story.wait(60))).toBe('Nobody has been reconciling for at least 1m');
});

test('a change of leader across an outage claims no gap', () => {
  const story = new Story();
  story.lease('a_1');
  story.wait(5).observe({ type: 'disconnected', cluster: 'test', reason: 'refused' });
  story.wait(600).lease('b_1');
  story.observe({ type: 'connected', cluster: 'test' });
  expect(story.detail().handovers).toEqual([]);
});
