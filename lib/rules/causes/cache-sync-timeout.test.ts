import { expect, test } from 'vitest';
import { error, info, sourceStarted, syncTimedOut, watchFailed } from '../../testing/lines';
import { causeOfLog, klog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

function timeOut(before: string[], after: string[]) {
  const fake = new FakeCluster();
  const pod = fake
    .pod()
    .start()
    .log(sourceStarted('ConfigMap'), sourceStarted('Job'), ...before);
  fake.wait(120);
  pod.log(...after).exit(1);
  return fake.entry().cause;
}

test('it names the kind and the time allowed', () => {
  const cause = timeOut([], [syncTimedOut('ConfigMap')]);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'ConfigMap', confidence: 'likely' });
  expect(cause?.summary).toContain('on v1.ConfigMap after 2m');
});

test('a kind whose list failed is blamed before the kind in the message', () => {
  const cause = timeOut([watchFailed('ConfigMap', 'stream error: INTERNAL_ERROR')], [syncTimedOut('Job')]);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'ConfigMap' });
});

test('when the loop’s other sources did not time out, the lists were in and the handler is at fault', () => {
  const cause = timeOut([], [syncTimedOut('ConfigMap'), info('Stopping and waiting for caches')]);
  expect(cause?.summary).toContain(
    'on v1.ConfigMap after 2m in its cluster controller: its event handler is too slow',
  );
});

test('when all time out, only an informer that never listed is named', () => {
  const all = [syncTimedOut('Job'), syncTimedOut('ConfigMap'), info('Stopping and waiting for caches')];
  expect(timeOut([], all)).toMatchObject({
    subject: 'cluster',
    summary: 'Cache sync timed out after 2m in its cluster controller',
  });
  const unlisted = error(
    'failed to get informer from cache',
    'Timeout: failed waiting for *v1.ConfigMap Informer to sync',
  );
  expect(timeOut([], [...all, unlisted])).toMatchObject({
    subject: 'ConfigMap',
    summary: expect.stringContaining('its list did not finish'),
  });
});

test('a timeout in the program’s own words counts, and the type is given as it was logged', () => {
  const cause = causeOfLog(klog('F', 'informer for *v1beta1.Shelf never synced: timed out after 1m0s'));
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'Shelf' });
  expect(cause?.summary).toContain('v1beta1.Shelf');
});

test('a wait that is tried again has not timed out', () => {
  expect(causeOfLog(klog('E', 'cache sync timed out, retrying'))).toBeNull();
});
