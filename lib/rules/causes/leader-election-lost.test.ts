import { expect, test } from 'vitest';
import { electionStarted, error, forbidden, info, leaseAcquired, workersStarted } from '../../testing/lines';
import { causeOfLog, klog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

const led = [electionStarted, leaseAcquired, workersStarted()];
const notRenewed = klog('I', 'failed to renew lease db/db-lock: timed out waiting for the condition');
const renewal = (why: string) => klog('E', `Failed to update lock: ${why}`);

test('a leader that could not renew lost its lease, whatever kept the API server from answering', () => {
  const fake = new FakeCluster();
  const timeout = renewal('Put "https://10.96.0.1:443/apis": dial tcp 10.96.0.1:443: i/o timeout');
  fake
    .pod()
    .start()
    .log(...led, timeout, notRenewed, error('Failed to run manager', 'leader election lost'))
    .exit(1);
  const { cause } = fake.entry();
  expect(cause).toMatchObject({ id: 'leader-election-lost', subject: 'db/db-lock' });
  expect(cause?.nextSteps.map(({ command }) => command)).toContain('kubectl -n db get lease db-lock -o yaml');
});

test('a home-made election counts too', () => {
  expect(
    causeOfLog('2026-03-14 03:00:00,000 ERROR lost leadership of lock "shelf-main", exiting'),
  ).toMatchObject({
    id: 'leader-election-lost',
    subject: 'shelf-main',
  });
});

test('a renewal that was refused is the refusal', () => {
  expect(causeOfLog(...led, renewal(forbidden('leases', 'update')), notRenewed)?.id).toBe('rbac-denied');
});

test('a lease that was won back, or given up on request, is no cause', () => {
  expect(causeOfLog(...led, notRenewed, electionStarted, leaseAcquired)).toBeNull();
  expect(causeOfLog(...led, info('Received SIGTERM'), notRenewed)).toBeNull();
});
