import { expect, test } from 'vitest';
import { sourceStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

test('it gives the limit and the command that doubles it', () => {
  const fake = new FakeCluster();
  fake
    .pod('a', { memoryLimitBytes: 128 * 2 ** 20 })
    .start()
    .log(sourceStarted('Pod'))
    .exit(137, 'OOMKilled');
  const { cause } = fake.entry();
  expect(cause?.summary).toBe(
    'Container manager ran out of memory at its limit of 128Mi while filling its caches',
  );
  expect(cause?.nextSteps[0]?.command).toBe(
    'kubectl -n db set resources deployment/db-operator -c manager --limits=memory=256Mi',
  );
});

test('exit code 137 alone is not proof', () => {
  const fake = new FakeCluster();
  fake.pod().start().exit(137);
  expect(fake.entry().cause?.id).toBe('unknown');
});

test.each([
  ['Exception in thread "main" java.lang.OutOfMemoryError: Java heap space', true],
  ['FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory', true],
  ['fatal error: runtime: out of memory', true],
  ['Exception in thread "main" java.lang.OutOfMemoryError: unable to create native thread', false],
])('a runtime’s last words: %s', (line, matches) => {
  const fake = new FakeCluster();
  fake.pod().start().log(line).exit(1);
  expect(fake.entry().cause?.id === 'oom-killed').toBe(matches);
});
