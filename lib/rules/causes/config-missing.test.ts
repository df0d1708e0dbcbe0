import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  ['Failed', 'Error: secret "db-login" not found', 'db-login', 'kubectl -n db get secrets'],
  ['Failed', "Error: couldn't find key dsn in Secret db/db-login", 'key dsn', 'describe secret db-login'],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod().event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('config-missing');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a Secret that a volume lacks is a failed mount', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event('FailedMount', 'MountVolume.SetUp failed for volume "login" : secret "db-login" not found');
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe('mount-failed');
});
