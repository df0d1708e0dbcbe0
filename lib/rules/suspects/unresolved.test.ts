import { expect, test } from 'vitest';
import { error } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

test('a running process is no longer blamed for an error that stopped 75 s ago', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start();
  for (let tries = 0; tries < 3; tries++) {
    fake.wait(5);
    pod.log(error('no store', 'dial tcp 10.2.0.8:5432: connect: connection refused'));
  }
  const causeAfter = (seconds: number) => {
    fake.wait(seconds);
    pod.log();
    return fake.entry().cause?.id;
  };
  expect(causeAfter(70)).toBe('dependency-unreachable');
  expect(causeAfter(10)).not.toBe('dependency-unreachable');
});
