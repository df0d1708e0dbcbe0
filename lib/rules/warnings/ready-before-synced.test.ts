import { expect, test } from 'vitest';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

function syncAfterLeading(seconds: number) {
  const fake = new FakeCluster();
  const pod = fake.pod().start().ready().log(electionStarted);
  fake.wait(600);
  pod.log(leaseAcquired, sourceStarted('Pod'));
  fake.wait(seconds);
  pod.log(workersStarted());
  return fake;
}

test('the window counts from taking the lease, and must be 5 s', () => {
  expect(syncAfterLeading(4).entry().warnings).toEqual([]);
  expect(syncAfterLeading(6).entry().warnings).toMatchObject([
    { id: 'ready-before-synced', summary: expect.stringContaining('for 6 s') },
  ]);
});

test('a new revision ends it', () => {
  const fake = syncAfterLeading(6);
  fake.pod('b', {}, { revision: 'r2' });
  expect(fake.entry().warnings).toEqual([]);
});

test('a loop that starts a day later is not part of the start', () => {
  const fake = new FakeCluster({ settings: { syncTimeoutMs: 120_000 } });
  const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
  fake.wait(86_400);
  pod.log(sourceStarted('Widget', 'widget'));
  expect(fake.wait(1).entry().warnings).toEqual([]);
  pod.log(workersStarted('widget'));
  expect(fake.entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});
