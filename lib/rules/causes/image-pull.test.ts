import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  [
    'Failed',
    'Failed to pull image "example.org/db:7": rpc error: code = NotFound desc = failed to pull and unpack image "example.org/db:7": manifest unknown',
    'example.org/db:7: manifest unknown',
    'set image',
  ],
  [
    'Failed',
    'Failed to pull image "example.org/db:7": pull access denied',
    'access denied',
    'imagePullSecrets',
  ],
  [
    'ErrImageNeverPull',
    'Container image "db:dev" is not present with pull policy of Never',
    'db:dev',
    'imagePullPolicy',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod().event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('image-pull');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a pull that then succeeded is no cause', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event('Failed', 'Failed to pull image "example.org/db:7": i/o timeout');
  fake.wait(20);
  pod.event('Pulled', 'Successfully pulled image "example.org/db:7"', 'Normal');
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe(undefined);
});

test('another try is not progress', () => {
  const fake = new FakeCluster();
  const pod = fake.pod();
  pod.event('Failed', 'Failed to pull image "example.org/db:7": i/o timeout');
  fake.wait(20);
  pod.event('Pulling', 'Pulling image "example.org/db:7"', 'Normal');
  fake.wait(20);
  expect(fake.entry().cause?.id).toBe('image-pull');
});
