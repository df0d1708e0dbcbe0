import { expect, test } from 'vitest';
import { error } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';
import { causeOfLog } from '../../testing/saved-log';

test('it quotes the last words', () => {
  const fake = new FakeCluster();
  fake.pod().start().log(error('giving up', 'the moon is in the wrong phase')).exit(3);
  expect(fake.entry().cause).toMatchObject({
    id: 'unknown',
    summary: 'Exited with code 3 after: giving up: the moon is in the wrong phase',
  });
});

test('it waits for the log before it says that it does not know', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start();
  fake.wait(1);
  pod.die(1);
  expect(fake.entry()).toMatchObject({ verdict: 'starting', cause: null, examined: 0 });
  fake.wait(11);
  expect(fake.entry()).toMatchObject({ verdict: 'failing', cause: { id: 'unknown' }, examined: 0 });
});

test('a pod that is merely being created has no cause', () => {
  const fake = new FakeCluster();
  fake.pod();
  expect(fake.wait(60).entry()).toMatchObject({ verdict: 'starting', cause: null });
});

test('the stack that a logger appends is not its last word', () => {
  const fake = new FakeCluster();
  const stack = ['k8s.io/apimachinery/pkg/util/runtime.logError', '\t/src/runtime/errors.go:252'];
  fake
    .pod()
    .start()
    .log('2026-03-14T03:00:00Z\tERROR\tsetup\tgiving up\t{"error": "no moon"}', ...stack)
    .exit(1);
  expect(fake.entry().cause?.summary).toBe('Exited with code 1 after: giving up: no moon');
});

test.each([
  'Error initially creating lease lock" err="leases.coordination.k8s.io \\"db\\" already exists',
  'Failed to update lease" err="Operation cannot be fulfilled on leases: the object has been modified',
  'Failed to update lease optimistically, falling back to slow path" err="context deadline exceeded',
])('a saved log that ends on a lost race for the lease has no cause: %s', (message) => {
  const electing =
    'I0314 03:00:00.000000 1 leaderelection.go:257] attempting to acquire leader lease db/db...';
  const last = (text: string) =>
    causeOfLog(electing, `E0314 03:00:01.000000 1 leaderelection.go:456] "${text}"`);
  expect(last(message)).toBeNull();
  expect(last('Cannot go on" err="the inventory is broken')?.id).toBe('unknown');
});
